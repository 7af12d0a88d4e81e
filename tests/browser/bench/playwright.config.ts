import { defineConfig } from "@playwright/test";

export default defineConfig({ testMatch: ["viewer.ts", "photos.ts"], outputDir: "../../results/bench", timeout: 0 });

import { defineConfig } from "@playwright/test";

export default defineConfig({ testMatch: ["viewer.ts", "photos.ts", "projector.ts"], outputDir: "../../results/bench", timeout: 0 });

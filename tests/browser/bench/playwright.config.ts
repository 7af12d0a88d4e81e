import { defineConfig } from "@playwright/test";

export default defineConfig({ testMatch: "viewer.ts", outputDir: "../../results/bench", timeout: 0 });

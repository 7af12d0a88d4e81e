import { defineConfig } from "@playwright/test";

import config from "../playwright.config";

// Apart from the other specs, since these need Caddy and nginx. `tests/proxies` runs them.
export default defineConfig({ ...config, testDir: ".", outputDir: "../../results/proxies" });

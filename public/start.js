import init from "./app.js";

// Before the app has loaded, so that the page does not flash in the other theme.
try {
  const theme = localStorage.getItem("tilewall.theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // A browser that refuses storage has no choice to restore.
}

try {
  await init();
} catch (error) {
  document.body.classList.add("failed");
  throw error;
}

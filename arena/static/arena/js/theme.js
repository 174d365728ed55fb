// Loaded before the first paint, so a chosen theme never flashes the other one.
(() => {
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-toggle-theme]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = next;
    if (next === system) localStorage.removeItem("theme");
    else localStorage.theme = next;
    document.dispatchEvent(new Event("themechange"));
  });
})();

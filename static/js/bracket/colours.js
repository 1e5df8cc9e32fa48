// A big screen is never reloaded, so its live part names the venue's present stylesheet.
document.addEventListener("live:updated", () => {
  const href = document.getElementById("screen").dataset.colours;
  const old = document.getElementById("venue-colours");
  if (href === (old?.getAttribute("href") ?? "")) return;
  old?.remove();
  if (!href) return;
  const link = document.createElement("link");
  Object.assign(link, { id: "venue-colours", rel: "stylesheet", href });
  document.querySelector("link[rel=icon]").after(link);
});

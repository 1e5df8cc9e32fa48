// After a choice, the preview is out of date. Without this script, the server says so.
const form = document.getElementById("import");

form.addEventListener("change", ({ target }) => {
  if (target.name === "reason") return;
  form.elements.confirm?.setAttribute("disabled", "");
  document.getElementById("update").classList.add("primary");
  document.getElementById("changed").textContent = "Update the preview to see your choices.";
});

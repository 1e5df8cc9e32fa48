// Hides the fields that the other answers make needless. Without this, all of them are shown.
//
// `data-shown-if` has alternatives split by "|", each of tests joined by "&". A test is
// "name=value", or a bare name: that input is ticked, or is neither empty nor zero.

function holds(form, test) {
  const [name, wanted] = test.trim().split("=");
  const input = form.elements[name];
  if (!input) return false;
  if (wanted !== undefined) return input.value === wanted;
  return input.type === "checkbox" ? input.checked : !/^[0.,\s]*$/.test(input.value);
}

export function showWhatIsNeeded(form) {
  const update = () => {
    for (const one of form.querySelectorAll("[data-shown-if]")) {
      const field = one.closest(".form-row, .field");
      const needed = one.dataset.shownIf
        .split("|")
        .some((tests) => tests.split("&").every((test) => holds(form, test)));
      const inUse = field.querySelector(".errorlist") || field.contains(document.activeElement);
      field.hidden = !(needed || inUse);
    }
  };
  form.addEventListener("input", update);
  window.addEventListener("pageshow", update); // Back restores what was typed.
  update();
}

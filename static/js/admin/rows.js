// Buttons that add and remove the rows of a list, in place of its spare rows.

const inputs = (row) => [...row.querySelectorAll("input, select")];
const isEmpty = (row) => inputs(row).every((input) => !input.value);

function button(text, onClick) {
  const made = document.createElement("button");
  Object.assign(made, { type: "button", className: "button", textContent: text });
  made.addEventListener("click", onClick);
  return made;
}

export function editRows(box) {
  const list = box.querySelector("ol");
  const blank = list.lastElementChild.cloneNode(true);
  for (const input of inputs(blank)) input.value = "";

  const changed = () => box.dispatchEvent(new Event("input"));
  const add = button("Add a row", () => {
    inputs(append())[0].focus();
    changed();
  });
  const removable = (row) => {
    const remove = () => {
      row.remove();
      add.focus();
      changed();
    };
    row.append(button("Remove", remove));
    return row;
  };
  const append = () => list.appendChild(removable(blank.cloneNode(true)));

  for (const row of [...list.children]) {
    if (isEmpty(row)) row.remove();
    else removable(row);
  }
  if (!list.children.length) append();
  box.querySelector(".without-script").replaceWith(add);
}

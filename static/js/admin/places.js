// Says beside each row of the prize lists which places it pays.

const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };
const rules = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (number) => number + ENDINGS[rules.select(number)];

function labelOf(row) {
  const made = Object.assign(document.createElement("span"), { className: "place" });
  return row.querySelector(".place") ?? row.insertBefore(made, row.firstChild);
}

export function namePlaces(box) {
  const update = () => {
    const paid = new Map(); // by the field from which a list holds
    let list = 0;
    for (const row of box.querySelectorAll("li")) {
      const [from, count] = [...row.querySelectorAll("input")].map((input) => input.value);
      row.classList.toggle("starts-a-list", paid.size > 0 && from !== "" && Number(from) !== list);
      if (from !== "") list = Number(from);
      const first = (paid.get(list) ?? 0) + 1;
      const last = first + Math.max(1, Math.floor(Number(count))) - 1;
      paid.set(list, last);
      labelOf(row).textContent = ordinal(first) + (last > first ? `–${ordinal(last)}` : "");
    }
  };
  box.addEventListener("input", update);
  update();
}

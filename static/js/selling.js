// The desk's sale by keyboard, and the sum that follows the ticked boxes. It all works without this.
import "./finding.js";

const SCAN_MS = 200;

const search = document.querySelector("#sale-search");
const sale = document.querySelector("#sale");

/** @param {number} minor @param {string} zero As the server writes nothing, such as "$0.00". */
function money(minor, zero) {
  const decimals = zero.match(/0\.(0+)/)?.[1].length ?? 0;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return zero.replace(/0(\.0+)?/, (minor / 10 ** decimals).toLocaleString("en-US", digits));
}

function showTotal() {
  const prices = [...sale.querySelectorAll("[name^=extra-]:checked")];
  if (!sale.elements.instead?.value) prices.push(sale.elements.price);
  const total = prices.reduce((sum, input) => sum + Number(input.value), 0);
  for (const part of sale.querySelectorAll("[data-total]")) {
    part.textContent = money(total, sale.dataset.zero);
  }
  for (const part of sale.querySelectorAll("[data-if-any]")) part.hidden = total === 0;
}

function step(by) {
  const stops = [search, ...document.querySelectorAll("[data-choice]")];
  stops[stops.indexOf(document.activeElement) + by]?.focus();
}

function onSearchKey(event) {
  const isLetter = event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey);
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    step(event.key === "ArrowDown" ? 1 : -1);
  } else if (event.key === "Escape" || (isLetter && event.key !== " " && event.target !== search)) {
    search.value = "";
    search.focus();
    search.dispatchEvent(new Event("input"));
  }
}

// A key that is held down must not run through the search and confirm a sale.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.repeat) event.preventDefault();
});

if (search) {
  const likely = document.querySelector("[data-choice=likely]");
  (likely ?? search).focus();
  if (!likely) search.select();
  addEventListener("keydown", onSearchKey);
  addEventListener("click", ({ target }) => {
    if (target.id !== "print-slip") return;
    window.print();
    search.focus();
  });
}

if (sale) {
  sale.addEventListener("change", showTotal);
  addEventListener("pageshow", showTotal); // Back restores the ticks.
  let strayAt = Number.NEGATIVE_INFINITY;
  addEventListener("keydown", (event) => {
    const { key, target, timeStamp } = event;
    if (key === "Escape") document.querySelector("#sale-back").click();
    // The next guest's card, scanned too early, must not confirm this sale with its Enter.
    if (key === "Enter" && timeStamp - strayAt < SCAN_MS) event.preventDefault();
    const takesText = target.matches("input:not([type=checkbox], [type=radio]), select");
    if (key.length === 1 && key !== " " && !takesText) strayAt = timeStamp;
  });
}

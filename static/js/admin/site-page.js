import { showWhatIsNeeded } from "./shown-if.js";

/** Shows in each empty amount what it would come to at the price that is typed. */
function followThePrice(price) {
  const update = () => {
    const decimals = Number(price.dataset.decimals);
    // Any other way of writing it is for the server to read.
    const isPlain = new RegExp(`^\\d+(\\.\\d{0,${decimals}})?$`).test(price.value.trim());
    for (const input of price.form.querySelectorAll("[data-times-price]")) {
      const exact = Number(price.value) * Number(input.dataset.timesPrice);
      const amount = "whole" in input.dataset ? Math.ceil(exact) : exact;
      input.placeholder = isPlain ? amount.toFixed(decimals) : "";
    }
  };
  price.addEventListener("input", update);
  update();
}

for (const form of document.forms) showWhatIsNeeded(form);
for (const price of document.querySelectorAll("[data-decimals]")) followThePrice(price);

// Offers the browser's own time zone, and the currency that goes with it.
const form = document.getElementById("first-start");
const { time_zone: zone, currency } = form.elements;

function offer(select, value) {
  const isListed = Array.from(select.options).some((option) => option.value === value);
  if (isListed && !select.disabled) select.value = value;
}

if (currency.dataset.byZone) {
  const byZone = JSON.parse(currency.dataset.byZone);
  const follow = () => offer(currency, byZone[zone.value]);
  offer(zone, Intl.DateTimeFormat().resolvedOptions().timeZone);
  follow();
  zone.addEventListener("change", follow);
  currency.addEventListener("change", () => zone.removeEventListener("change", follow));
}

// A second press would make the browser drop the first answer, which is the one that signs in.
const PATIENCE_MS = 10_000;
let sentAt = -PATIENCE_MS;
form.addEventListener("submit", (event) => {
  if (performance.now() - sentAt < PATIENCE_MS) event.preventDefault();
  else sentAt = performance.now();
});

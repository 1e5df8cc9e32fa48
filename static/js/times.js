// Times in the visitor's zone, and countdowns that follow the server's clock, not the device's.
const { now, zone } = document.querySelector("[data-now]").dataset;
let offset = Number(now) - performance.now();

/** @param {number} milliseconds The server's time at this moment. */
export function setServerTime(milliseconds) {
  offset = milliseconds - performance.now();
}

export const serverTime = () => offset + performance.now();

const parts = {
  weekday: "short",
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
  timeZoneName: "short",
  timeZone: zone || undefined,
};
const near = new Intl.DateTimeFormat(undefined, parts);
const far = new Intl.DateTimeFormat(undefined, { ...parts, year: "numeric" });
const FAR_MS = 120 * 24 * 3600 * 1000;

/** @param {number} seconds */
function clockFace(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  if (hours >= 1) return `${hours} h ${minutes % 60} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

export function showTimes() {
  for (const time of document.querySelectorAll("time[data-local], time[data-countdown]")) {
    const moment = Date.parse(time.dateTime);
    const left = Math.max(0, Math.ceil((moment - serverTime()) / 1000));
    const local = Math.abs(moment - serverTime()) > FAR_MS ? far : near;
    const text = "local" in time.dataset ? local.format(moment) : clockFace(left);
    if (time.textContent !== text) time.textContent = text;
  }
}

// Nobody touches a big screen, so it would otherwise go dark.
const advice = document.getElementById("may-sleep");

async function stayAwake() {
  if (document.hidden) return;
  try {
    await navigator.wakeLock.request();
    advice.hidden = true;
  } catch {
    // Plain http has no wake lock, and a browser that is saving its battery refuses one.
    advice.hidden = false;
  }
}

advice.querySelector("[data-on-plain-http]").hidden = isSecureContext;
advice.querySelector("code").textContent = `http://127.0.0.1:${location.port || 80}`;
stayAwake();
document.addEventListener("visibilitychange", stayAwake);
// Some browsers grant it only after a press.
document.addEventListener("click", () => advice.hidden || stayAwake());

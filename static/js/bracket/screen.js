import "../draw/spinning.js";
import "./fit.js";

const button = document.getElementById("full-screen");
button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());

/** Nobody touches a big screen, so it would otherwise go dark. Browsers may refuse. */
const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
stayAwake();
document.addEventListener("visibilitychange", stayAwake);

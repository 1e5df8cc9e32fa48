import "../draw/spinning.js";
import "./awake.js";
import "./colours.js";
import "./fit.js";

const button = document.getElementById("full-screen");
button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());

// Other pages update once a hand. A director also wants to see whose clock is running.
import { refresh } from "./live/page.js";

setInterval(() => document.hidden || refresh(), 3000);

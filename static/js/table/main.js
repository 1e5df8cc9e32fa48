// The table page: routes each message from the socket to the part that shows it.
import { Chat } from "./chat.js";
import { Connection } from "./connection.js";
import { Controls } from "./controls.js";
import { Countdown } from "./countdown.js";
import { isYourTurn } from "./decisions.js";
import { byId, embedded } from "./dom.js";
import { offerEarlierHands } from "./earlier.js";
import { showEnding } from "./ending.js";
import { listenForKeys } from "./keys.js";
import { closeDialogs, drawMenu, listenToMenu } from "./menu.js";
import { showAnnouncement, showConnection, showPause, toast } from "./notices.js";
import { hasEnded, isYou } from "./scene.js";
import { Stage } from "./stage.js";
import { WaitingRoom } from "./waiting.js";
import { isolated } from "./words.js";

const page = embedded("table-page");
/** @type {import("./scene.js").Scene | null} */
let scene = null;
let lastRequest = null;

function send(message) {
  lastRequest = message.type;
  return connection.send(message);
}

const controls = new Controls(send, page);
const waitingRoom = new WaitingRoom(send, page.commitment);
const countdown = new Countdown((text) => stage.log({ text, kind: "turn" }));
const chat = new Chat(page.chat_url, ({ name, text }) =>
  toast(`${isolated(name)}: ${isolated(text)}`, "chat"),
);
const stage = new Stage(page.pace, (shown, events) => {
  controls.update(shown, !events || events.some(({ kind }) => kind !== "forfeit"));
  countdown.update(shown);
  drawMenu(shown);
  if (hasEnded(shown)) showEnding(shown.status === "finished" ? shown : null, page);
});

function enter(room, status) {
  byId("waiting-room").hidden = room !== "waiting";
  byId("felt").hidden = room !== "game";
  byId("controls").hidden = room !== "game" || !byId("result").hidden;
  document.body.dataset.status = status;
  showPause(status === "paused");
}

function play({ events, ...state }) {
  const wasYourTurn = scene && isYourTurn(scene);
  scene = { ...scene, ...state };
  enter("game", scene.status);

  if (isYourTurn(scene) && !wasYourTurn) closeDialogs();
  const ownBet = events?.find(({ kind, seat }) => kind === "bet" && isYou(scene, seat));
  if (ownBet) controls.noteBet(ownBet.amount);
  stage.present(scene, events);
}

const HANDLERS = {
  snapshot: play,
  update: play,
  waiting(message) {
    enter("waiting", message.status);
    waitingRoom.update(message);
    if (message.status === "abandoned") showEnding(null, page);
  },
  refused({ code, reason }) {
    if (lastRequest === "ready") waitingRoom.refused();
    controls.refused();
    // A stale move is another tab's doing, and the table on the screen already says so.
    if (code !== "stale") toast(reason, "refusal");
  },
  announcement({ text }) {
    showAnnouncement(text);
    stage.log({ text: `Director: ${isolated(text)}`, kind: "moment" });
  },
  chat: (line) => chat.hear(line),
  chat_switch: ({ on }) => chat.switch(on),
};

const connection = new Connection(
  page,
  (message) => HANDLERS[message.type]?.(message),
  (state) => {
    const live = state === "live";
    showConnection(state);
    controls.setLive(live);
    countdown.setLive(live);
    if (live) chat.catchUp();
    else waitingRoom.disconnected();
  },
);

listenForKeys(controls);
listenToMenu(send);
if (page.seated) offerEarlierHands(page.hands_url, () => scene.players);

// The table page: routes each message from the socket to the part that shows it.
import { noteChances } from "./chances.js";
import { Chat } from "./chat.js";
import { Coach } from "./coach.js";
import { Connection } from "./connection.js";
import { Controls } from "./controls.js";
import { Countdown } from "./countdown.js";
import { isYourTurn } from "./decisions.js";
import { byId, embedded } from "./dom.js";
import { offerEarlierHands } from "./earlier.js";
import { showEnding } from "./ending.js";
import { listenForKeys } from "./keys.js";
import { closeDialogs, Menu } from "./menu.js";
import { clearToasts, showAnnouncement, showConnection, showPause, toast } from "./notices.js";
import { watchForReentry } from "./reentry.js";
import { hasEnded, isYou } from "./scene.js";
import { SeatNotice } from "./seat_notice.js";
import { Stage } from "./stage.js";
import { WaitingRoom } from "./waiting.js";
import { isolated } from "./words.js";

const page = embedded("table-page");
/** @type {import("./scene.js").Scene | null} */
let scene = null;
let lastRequest = null;

function send(message) {
  lastRequest = message.type;
  if (["sit_out", "give_up"].includes(message.type)) controls.cancelQueuedBet();
  return connection.send(message);
}

const askForChat = () => connection.send({ type: "chat_log" });

const controls = new Controls(send, page);
const menu = new Menu(send);
const seatNotice = new SeatNotice(page);
const waitingRoom = new WaitingRoom(send, page.commitment);
const countdown = new Countdown((text) => stage.log({ text, kind: "turn" }));
const chat = new Chat(page, ({ name, text }) =>
  toast(`${isolated(name)}: ${isolated(text)}`, "chat"),
);
const coach = page.coach_url && new Coach(page.coach_url);
const offerReentry = page.offer_url && watchForReentry(page.offer_url);
const stage = new Stage(page.pace, (shown, events) => {
  controls.update(shown, !events || events.some(({ kind }) => kind !== "forfeit"));
  countdown.update(shown, events);
  menu.update(shown);
  if (offerReentry) offerReentry(shown);
  if (hasEnded(shown)) showEnding(shown.status === "finished" ? shown : null, page);
});
const redrawEarlierHand = page.seated && offerEarlierHands(page.hands_url, () => scene.players);

function announce(text, justSaid = false) {
  const ended = hasEnded({ status: document.body.dataset.status });
  if (showAnnouncement(ended ? "" : text, justSaid)) {
    stage.log({ text: `Director: ${isolated(text)}`, kind: "moment" });
  }
}

function enter(room, state) {
  const justEnded = hasEnded(state) && document.body.dataset.status !== state.status;
  byId("waiting-room").hidden = room !== "waiting";
  byId("felt").hidden = room !== "game";
  byId("controls").hidden = room !== "game" || !byId("result").hidden;
  document.body.dataset.status = state.status;
  showPause(state.status === "paused");
  seatNotice.update(state.removal, hasEnded(state));
  if (!justEnded) return;
  announce("");
  askForChat();
}

function play({ events, ...state }) {
  const wasYourTurn = scene && isYourTurn(scene);
  scene = { ...scene, ...state };
  enter("game", scene);
  connection.hurry(isYourTurn(scene));

  if (isYourTurn(scene) && !wasYourTurn && closeDialogs()) controls.ignoreNextTap();
  const ownBet = events?.find(({ kind, seat }) => kind === "bet" && isYou(scene, seat));
  if (ownBet) controls.noteBet(ownBet.amount);
  if (coach) coach.update(scene, events);
  stage.present(scene, events);
}

/** A player's old name must not stay on the page: their account may have been closed. */
function followNames(players) {
  scene?.players.forEach(({ name: old }, index) => {
    const { name } = players[index];
    if (name === old) return;
    stage.rename(old, name);
    chat.rename(old, name);
    askForChat();
    clearToasts();
  });
}

const HANDLERS = {
  update: play,
  snapshot(message) {
    waitingRoom.close();
    followNames(message.players);
    play(message);
    announce(message.announcement);
    if (page.seated && !message.you) seatNotice.checkSignIn();
  },
  details({ players, removal, announcement }) {
    followNames(players);
    play({ players, removal, events: [] });
    announce(announcement);
    if (page.seated) redrawEarlierHand();
  },
  waiting(message) {
    enter("waiting", message);
    waitingRoom.update(message);
    announce(message.announcement);
    if (message.status === "abandoned") showEnding(null, page);
    if (page.seated && !message.seated) seatNotice.checkSignIn();
  },
  refused({ code, reason }) {
    if (code === "signed_out") return seatNotice.checkSignIn();
    if (lastRequest === "ready") waitingRoom.refused();
    controls.refused();
    // A stale move is another tab's doing, and the table on the screen already says so.
    if (code !== "stale" && !menu.refused(reason)) toast(reason, "refusal");
  },
  announcement: ({ text }) => announce(text, true),
  chances(message) {
    noteChances(message);
    stage.redrawStandings();
  },
  chat: (line) => chat.hear(line),
  chat_log: (log) => chat.catchUp(log),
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
    menu.setLive(live);
    if (live) askForChat();
    else waitingRoom.disconnected();
    if (state === "gone") seatNotice.checkSignIn(); // A private table is gone to the signed-out.
  },
);

listenForKeys(controls);

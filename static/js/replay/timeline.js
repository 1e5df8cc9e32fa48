// A finished table's frames (tables/replays.py), grouped into hands.

/**
 * @typedef {object} Hand
 * @property {string} title
 * @property {string} anchor What follows the # in a link to it.
 * @property {number} first Its first frame.
 * @property {number} last
 * @property {number | null} number Null for a tie-break hand.
 */

export class Timeline {
  /** @type {Hand[]} */
  hands = [{ title: "Start", anchor: "start", first: 0, last: 0, number: null }];

  /** @param {{table: any, events: any[], starts: string | null}[]} frames */
  constructor(frames) {
    this.frames = frames;
    let ties = 0;
    frames.forEach(({ table, events, starts }, index) => {
      table.seats = table.seats.map((seat, at) => seat ?? frames[index - 1].table.seats[at]);
      if (starts) {
        const { number, tiebreak } = events.find(({ kind }) => kind === "hand_started");
        ties = tiebreak ? ties + 1 : 0;
        this.hands.push({
          title: tiebreak ? `${starts} (${ties})` : starts,
          anchor: `hand-${number}${tiebreak ? `-tie-${ties}` : ""}`,
          first: index,
          number: tiebreak ? null : number,
        });
      }
      this.hands.at(-1).last = index;
    });
  }

  get last() {
    return this.frames.length - 1;
  }

  /** @param {number} frame */
  handAt(frame) {
    return this.hands.find(({ last }) => frame <= last);
  }

  // Each of these gives the frame to go to. A step by hand stops where that hand is settled.
  nextMove(frame) {
    return Math.min(this.last, frame + 1);
  }

  previousMove(frame) {
    return Math.max(0, frame - 1);
  }

  nextHand(frame) {
    return this.handAt(this.nextMove(frame)).last;
  }

  previousHand(frame) {
    return this.previousMove(this.handAt(frame).first);
  }

  /** Each seat's stack at the start and after each ordinary hand; null once it has left. */
  stacks() {
    const { hand, seats } = this.frames[0].table;
    const points = [{ number: hand, frame: 0, values: seats.map((seat) => seat.chips) }];
    this.frames.forEach(({ events }, frame) => {
      const settled = events.find(({ kind, tiebreak }) => kind === "hand_settled" && !tiebreak);
      if (settled) points.push({ number: settled.number, frame, values: settled.chips });
    });
    return points;
  }
}

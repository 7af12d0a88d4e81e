import type { Locator, Page } from "@playwright/test";

interface Recorder {
  /** The ids of the pictures that have filled the screen, in order. */
  shown: number[];
  /** The text of each stop of the tour. */
  stops: string[];
  /** The clock stands still while this selector matches. */
  pausedBy: string | null;
}

/** Runs in the projector's page. Makes its clock run this many times as fast, and records what it shows. */
export function record(speed: number): void {
  const recorder: Recorder = { shown: [], stops: [], pausedBy: null };
  const realNow = performance.now.bind(performance);
  let [time, readAt] = [realNow(), realNow()];
  performance.now = () => {
    const [now, isPaused] = [realNow(), recorder.pausedBy && document.querySelector(recorder.pausedBy)];
    [time, readAt] = [time + (isPaused ? 0 : speed * (now - readAt)), now];
    return time;
  };
  let before: { id?: string; stop?: string } = {};
  new MutationObserver(() => {
    const [id, stop] = [document.querySelector<HTMLElement>(".feature")?.dataset.picture, document.querySelector(".stop")?.textContent];
    if (id && id !== before.id) recorder.shown.push(Number(id));
    if (stop && stop !== before.stop) recorder.stops.push(stop);
    before = { id, stop };
  }).observe(document, { subtree: true, childList: true, characterData: true, attributeFilter: ["data-picture"] });
  Object.assign(window, { recorder });
}

export type RecordedWindow = typeof window & { recorder: Recorder };

/** The projector's page, with a clock that the test controls. */
export class Projector {
  /** The image that fills the screen. */
  readonly image: Locator;
  readonly announcement: Locator;

  private constructor(readonly page: Page) {
    this.image = page.locator(".feature-images img");
    this.announcement = page.locator(".announcement");
  }

  /** Opens the page, and waits until it would take any further picture for new. */
  static async open(page: Page, { address = "/display", speed = 20 } = {}): Promise<Projector> {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.addInitScript(record, speed);
    await Promise.all([page.waitForRequest(/order=oldest/), page.goto(address)]);
    return new Projector(page);
  }

  /** From now on, a picture stays once it fills the screen, or once it has flown to the wall. */
  async pauseAt(scene: "picture" | "landing" | null): Promise<void> {
    const selector = scene && { picture: ".feature[data-picture]", landing: ".display.landing" }[scene];
    await this.page.evaluate((selector) => void ((window as RecordedWindow).recorder.pausedBy = selector), selector);
  }

  shown = (): Promise<number[]> => this.page.evaluate(() => (window as RecordedWindow).recorder.shown);

  stops = (): Promise<string[]> => this.page.evaluate(() => (window as RecordedWindow).recorder.stops);
}

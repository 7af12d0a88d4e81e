import type { CDPSession, Page } from "@playwright/test";

import type { Point } from "../pages/wall";

/** Real touches, which Playwright itself offers only as single taps. The context needs `hasTouch`. */
export class Fingers {
  /** Events carry this clock's time, so that a gesture has the same speed on a busy machine. */
  private seconds = Date.now() / 1000;

  private constructor(private readonly session: CDPSession) {}

  static async on(page: Page): Promise<Fingers> {
    return new Fingers(await page.context().newCDPSession(page));
  }

  private async send(type: "touchStart" | "touchMove" | "touchEnd" | "touchCancel", points: Point[]) {
    const touchPoints = points.map((point, id) => ({ ...point, id }));
    this.seconds += 0.016;
    await this.session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: this.seconds });
  }

  /** Puts fingers down and moves them in ten steps. */
  async slide(from: Point[], to: Point[]): Promise<void> {
    await this.send("touchStart", from);
    for (let step = 1; step <= 10; step++) {
      const between = (a: number, b: number) => a + ((b - a) * step) / 10;
      await this.send("touchMove", from.map(({ x, y }, n) => ({ x: between(x, to[n].x), y: between(y, to[n].y) })));
    }
  }

  async lift({ after = 0 } = {}): Promise<void> {
    this.seconds += after / 1000;
    await this.send("touchEnd", []);
  }

  cancel(): Promise<void> {
    return this.send("touchCancel", []);
  }

  async doubleTap(at: Point): Promise<void> {
    const tap = () => [this.send("touchStart", [at]), this.send("touchEnd", [])];
    await Promise.all([...tap(), ...tap()]);
  }
}

// One open scene: its timeline, and the changes and frames that pass between the page and its session.

import type { Frame, SceneMetadata, Session } from "../../generated/engine.js";
import type { Method, RemoteSession } from "../engine/client.ts";
import { clamp } from "../render/scale.ts";
import { prefersReducedMotion } from "./environment.ts";
import { ignoreSessionEnd } from "./rejections.ts";

/** The methods that change a scene. */
export type ChangeMethod = { [M in Method]: number | undefined extends ReturnType<Session[M]> ? M : never }[Method];

export interface PlayerListener {
  /** Paints `frame`, unless it changes the panels' sizes, in which case it must be drawn again. */
  onFrame(frame: Frame): "painted" | "resized";
  onSceneChange(): void;
  /** `isPlaying`, `progress` or the step changed. */
  onStateChange(): void;
}

interface QueuedChange {
  method: ChangeMethod;
  args: unknown[];
  done: Promise<void>;
}

/** During motion, text is updated at most this often: faster, it could not be read. */
export const TEXT_UPDATE_INTERVAL_MS = 160;
/** A longer wait for a frame shows a progress bar, however many requests it consists of. */
const PROGRESS_THRESHOLD_MS = 250;
/** A quicker request shows no progress bar, which would only flash. */
const MIN_PROGRESS_DELAY_MS = 50;
const GESTURE_METHODS = ["press", "drag", "spray", "erase"];
const ANIMATION_STEPS_PER_SECOND = 5;
/** Limits the time step after a stall, so that the timeline does not skip ahead. */
const MAX_TICK_SECONDS = 0.1;

export class Player {
  readonly session: RemoteSession;
  metadata: SceneMetadata;
  t = 0;
  speed = 1;
  isPlaying = false;
  /** The completed fraction of a slow frame, or 0 if it is unknown. */
  progress?: number;
  /** When the wait for the next frame began. */
  waitingSince?: number;
  /** Whether anyone has changed the scene or its step since it opened. */
  isModified = false;
  /** A drag or a slider's movement has begun and not ended. */
  isInGesture = false;

  readonly #listener: PlayerListener;
  #isVisible = false;
  #animationTarget?: number;
  #animationFrameId = 0;
  #drawing?: Promise<void>;
  #redrawing?: Promise<void>;
  #unsentChange?: QueuedChange;
  #pendingChangeCount = 0;
  #metadataFetchTime = 0;
  #changes: Promise<unknown> = Promise.resolve();

  constructor(session: RemoteSession, metadata: SceneMetadata, listener: PlayerListener) {
    this.session = session;
    this.metadata = metadata;
    this.#listener = listener;
    session.onProgress = (fraction, interimFrame) => {
      if (interimFrame) this.#paintInterimFrame(interimFrame);
      if (this.progress !== undefined) this.#reportProgress(fraction);
    };
  }

  get step(): number {
    return this.#animationTarget ?? Math.floor(this.t);
  }

  /** Another frame is about to follow: the timeline is running, or the user is in the middle of a change. */
  get isMoving(): boolean {
    return this.isPlaying || this.t % 1 !== 0 || this.isInGesture || this.isChanging;
  }

  get isChanging(): boolean {
    return this.#pendingChangeCount > 0;
  }

  /** The animation is suspended while `isVisible` is false. */
  setVisible(isVisible: boolean): void {
    this.#isVisible = isVisible;
    this.#startAnimation();
  }

  play(): void {
    if (this.t >= this.metadata.stepCount) this.t = 0;
    this.#animationTarget = undefined;
    this.isPlaying = true;
    this.#startAnimation();
    this.#listener.onStateChange();
  }

  pause(): void {
    if (this.isPlaying || this.#animationTarget !== undefined) this.requestSeek(this.step);
  }

  seek(step: number): Promise<void> {
    this.isPlaying = false;
    this.isModified = true;
    this.#moveTo(step);
    this.#listener.onStateChange();
    return this.draw();
  }

  /** `seek`, for a caller that does not wait. */
  requestSeek(step: number): void {
    this.seek(step).catch(ignoreSessionEnd);
  }

  /** Animates the timeline by `stepCount` steps, which may be negative. */
  animateBy(stepCount: number): void {
    const target = clamp(this.step + stepCount, 0, this.metadata.stepCount);
    if (prefersReducedMotion()) return void this.requestSeek(target);
    this.isPlaying = false;
    this.isModified = true;
    this.#animationTarget = target;
    this.#startAnimation();
    this.#listener.onStateChange();
  }

  /**
   * Changes go to the engine one at a time. One that is still queued is replaced by a newer `drag`, `spray`, or
   * value from the same slider. Rejects with an `EngineError` if the engine rejects it.
   */
  change<M extends ChangeMethod>(method: M, ...args: Parameters<Session[M]>): Promise<void> {
    const last = this.#unsentChange;
    const movesSameSlider = (other: unknown[]): boolean =>
      other[4] === true && other[0] === args[0] && other[1] === args[1];
    if (
      last?.method === method &&
      (method === "drag" || method === "spray" || (movesSameSlider(last.args) && movesSameSlider(args)))
    ) {
      last.args = args;
      return last.done;
    }
    const send = async (): Promise<void> => {
      if (this.#unsentChange === queued) this.#unsentChange = undefined;
      this.isInGesture = GESTURE_METHODS.includes(method) || movesSameSlider(queued.args);
      const response = this.trackProgress(this.session.call(method, ...(queued.args as Parameters<Session[M]>)));
      // Moving something changes only the controls' numbers, which nobody can read at the frame rate.
      const reusesMetadata =
        (method === "drag" || movesSameSlider(queued.args)) &&
        performance.now() < this.#metadataFetchTime + TEXT_UPDATE_INTERVAL_MS;
      let [step, metadata] = await Promise.all([response, reusesMetadata ? this.metadata : this.#fetchMetadata()]);
      if (reusesMetadata && step !== undefined) metadata = await this.#fetchMetadata();
      this.metadata = metadata;
      this.isModified = true;
      if (typeof step === "number") this.#moveTo(step);
      else if (this.t > metadata.stepCount) this.#moveTo(metadata.stepCount);
      this.#listener.onSceneChange();
    };
    // A drag has one change waiting at most. With more, this frame would be out of date before it was seen.
    const drawWhenIdle = (): void => {
      if (--this.#pendingChangeCount < 2) this.requestDraw();
    };
    const queued: QueuedChange = { method, args, done: this.#changes.then(send).finally(drawWhenIdle) };
    this.#unsentChange = queued;
    this.#pendingChangeCount++;
    this.#changes = queued.done.catch(() => {
      // The caller receives the rejection, and later changes must still run.
    });
    return queued.done;
  }

  /** Resolves once the changes requested so far have been applied or rejected. */
  waitForChanges(): Promise<unknown> {
    return this.#changes;
  }

  /** Resolves once the scene, as it is now, is painted. Calls made meanwhile share one further frame. */
  draw(): Promise<void> {
    const t = this.isPlaying && prefersReducedMotion() ? this.step : this.t;
    if (this.#drawing) {
      this.session.retarget(t);
      this.#redrawing ??= this.#drawing.then(() => {
        this.#redrawing = undefined;
        return this.draw();
      });
      return this.#redrawing;
    }
    this.#drawing = this.trackProgress(this.session.frame(t)).then((frame) => {
      this.#drawing = this.progress = this.waitingSince = undefined;
      if (this.#listener.onFrame(frame) === "resized") return this.draw();
    });
    return this.#drawing;
  }

  /** `draw`, for a caller that does not wait. */
  requestDraw(): void {
    this.draw().catch(ignoreSessionEnd);
  }

  /** Resolves once the frames requested so far are painted. */
  async waitForPaint(): Promise<void> {
    await (this.#redrawing ?? this.#drawing);
  }

  /** Shows a progress bar, until the next frame, if `request` is slow. */
  trackProgress<T>(request: Promise<T>): Promise<T> {
    this.waitingSince ??= performance.now();
    const delay = Math.max(MIN_PROGRESS_DELAY_MS, this.waitingSince + PROGRESS_THRESHOLD_MS - performance.now());
    const timer = setTimeout(() => this.#reportProgress(this.progress ?? 0), delay);
    return request.finally(() => clearTimeout(timer));
  }

  close(): void {
    this.setVisible(false);
    this.session.free();
  }

  /** The engine sends each interim frame once, so one that resizes the panels is painted as it is. */
  #paintInterimFrame(frame: Frame): void {
    if (this.#listener.onFrame(frame) === "resized") this.#paintInterimFrame(frame);
  }

  #reportProgress(progress: number): void {
    this.progress = progress;
    this.#listener.onStateChange();
  }

  #fetchMetadata(): Promise<SceneMetadata> {
    this.#metadataFetchTime = performance.now();
    return this.trackProgress(this.session.call("metadata"));
  }

  #moveTo(step: number): void {
    this.#animationTarget = undefined;
    this.t = clamp(Math.round(step), 0, this.metadata.stepCount);
  }

  #startAnimation(): void {
    cancelAnimationFrame(this.#animationFrameId);
    let previousTime: number | undefined;
    const tick = (now: number): void => {
      if (!this.#isVisible || (!this.isPlaying && this.#animationTarget === undefined)) return;
      this.#animationFrameId = requestAnimationFrame(tick);
      if (this.#drawing) return;
      this.#advance(Math.min((now - (previousTime ?? now)) / 1000, MAX_TICK_SECONDS));
      previousTime = now;
    };
    if (this.#isVisible) this.#animationFrameId = requestAnimationFrame(tick);
  }

  #advance(seconds: number): void {
    const { stepCount, playbackCurve } = this.metadata;
    const { step } = this;
    const target = this.#animationTarget ?? stepCount;
    const distance = target - this.t;
    const rate = this.isPlaying
      ? this.speed * (playbackCurve[0] + playbackCurve[1] * this.t)
      : ANIMATION_STEPS_PER_SECOND * Math.max(1, Math.abs(distance));
    if (Math.abs(distance) <= rate * seconds) {
      this.isPlaying = false;
      this.#moveTo(target);
      this.#listener.onStateChange();
    } else this.t += Math.sign(distance) * rate * seconds;
    if (!this.isPlaying || !prefersReducedMotion() || this.step !== step) this.requestDraw();
  }
}

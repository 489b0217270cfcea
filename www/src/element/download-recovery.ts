// Recovers from a failed download: it moves to the deployed build if there is another, or else offers a retry.

import { assets } from "../engine/assets.ts";
import { EngineError } from "../engine/engine-error.ts";
import type { Figure } from "../figure/figure.ts";
import { ignoreSessionEnd } from "../figure/rejections.ts";
import { createMessage } from "../i18n/texts.ts";
import type { Command, Controller, ControllerFactory, ControllerListener } from "./controller.ts";
import { DownloadError } from "./download-error.ts";
import type { SceneLink } from "./scene-link.ts";

interface RecoveryHost extends Controller {
  readonly figure?: Figure;
  readonly closeSignal: AbortSignal;
}

export class DownloadRecovery {
  readonly #host: RecoveryHost;
  readonly #link: SceneLink;
  readonly #listener: ControllerListener;

  constructor(host: RecoveryHost, link: SceneLink, listener: ControllerListener) {
    this.#host = host;
    this.#link = link;
    this.#listener = listener;
  }

  /** For a `command` that displays no errors of its own. */
  async handleCommandError(error: unknown, command: Command): Promise<void> {
    if (error instanceof DownloadError) await this.handleError(error, command);
    else ignoreSessionEnd(error);
  }

  /**
   * If a failed download interrupted `command`, runs it again on the deployed build or, if there is no other, offers
   * to. Any other `error` is left to the caller, or to the data chunk, which displays its own.
   */
  async handleError(error: unknown, command?: Command): Promise<void> {
    // The chunks download files too, and give such an error as the cause of their own.
    const { cause } = error as Error;
    if (!(error instanceof DownloadError || (cause instanceof Error && !(cause instanceof EngineError)))) return;
    if (await this.handOver(this.#host.closeSignal, () => this.#link.createHandoverLink(), command)) return;
    this.showError(error, command && (() => command(this.#host)));
  }

  /** Rejects as `task` does, after `handleError`. */
  async guard<T>(task: Promise<T>, command?: Command): Promise<T> {
    try {
      return await task;
    } catch (error) {
      await this.handleError(error, command);
      throw error;
    }
  }

  showError(error: unknown, retry?: () => void): void {
    if (!(error instanceof DownloadError)) return;
    this.#host.figure?.showMessage({ text: createMessage("ui.download-failed", error.message), retry });
  }

  /** A redeploy removes this build's files. Resolves to whether there is another build, which then takes over. */
  async handOver(signal: AbortSignal, getLink: () => Promise<string>, command?: Command): Promise<boolean> {
    const build = await assets.loadDeployedBuild<{ createController: ControllerFactory }>();
    const link = build && !signal.aborted ? await getLink().catch(ignoreSessionEnd) : undefined;
    if (build && link !== undefined && !signal.aborted)
      this.#listener.onRedeploy(build.createController, link, command);
    return Boolean(build);
  }
}

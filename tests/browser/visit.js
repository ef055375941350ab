/** @file A flame graph in headless Chromium, used and seen as a person would. */

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { program } from "./profiles.js";

const ROW_HEIGHT = 20;

export function launch() {
    return chromium.launch({
        executablePath: program("CHROMIUM"),
        chromiumSandbox: process.getuid?.() !== 0,
        args: [
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ],
    });
}

export class Visit {
    /** @type {string[]} Errors, dialogs, and requests for anything but the page itself. */
    #complaints = [];
    #url = "";

    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        page.on("console", (message) => this.#complaints.push(message.text()));
        page.on("pageerror", (error) => this.#complaints.push(error.message));
        page.on("dialog", (dialog) => {
            this.#complaints.push(`dialog: ${dialog.message()}`);
            dialog.dismiss();
        });
        page.on("request", (request) => {
            if (request.url() !== this.#url) this.#complaints.push(`request: ${request.url()}`);
        });
    }

    /**
     * @param {Browser} browser
     * @param {BrowserContextOptions} options
     */
    static async start(browser, options = {}) {
        const viewport = { width: 1200, height: 700 };
        return new Visit(await browser.newPage({ viewport, offline: true, ...options }));
    }

    /** @param {string} path */
    async open(path) {
        this.#url = pathToFileURL(path).href;
        await this.page.goto(this.#url);
        await this.settle();
    }

    /** Those since the last call. */
    takeComplaints() {
        return this.#complaints.splice(0);
    }

    settle() {
        return this.page.evaluate(
            () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
        );
    }

    /**
     * Its words as they are shown, one space apart; empty if it is hidden.
     * @param {string} selector
     */
    async text(selector) {
        const found = this.page.locator(selector);
        return (await found.isVisible())
            ? (await found.innerText()).replace(/\s+/g, " ").trim()
            : "";
    }

    /**
     * Moves the pointer, and returns the tooltip.
     * @param {number} x A fraction of the width.
     * @param {number} row Of those in view.
     */
    async hover(x, row) {
        const box = await this.page.locator("canvas").boundingBox();
        assert(box);
        await this.page.mouse.move(box.x + x * box.width, box.y + (row + 0.5) * ROW_HEIGHT);
        return this.text("#tooltip");
    }

    /**
     * @param {number} x
     * @param {number} row
     */
    async click(x, row) {
        await this.hover(x, row);
        await this.page.mouse.down();
        await this.page.mouse.up();
    }

    /** @param {string[]} keys */
    async press(...keys) {
        for (const key of keys) await this.page.keyboard.press(key);
    }

    /**
     * The distinct colours, as [red, green, blue], in a strip of a row that passes above its labels.
     * @param {number} x
     * @param {number} row
     * @param {number} width In pixels.
     */
    async colours(x, row, width = 1) {
        await this.settle();
        return this.page.evaluate(
            ({ x, y, width }) => {
                const canvas = document.querySelector("canvas");
                const copy = new OffscreenCanvas(width, 1).getContext("2d");
                if (!canvas || !copy) throw new Error("there is no canvas");
                copy.drawImage(canvas, -Math.floor(x * canvas.width), -y * devicePixelRatio);
                const { data } = copy.getImageData(0, 0, width, 1);
                const pixels = Array.from({ length: width }, (_, i) =>
                    data.slice(4 * i, 4 * i + 3),
                );
                return [...new Set(pixels.map(String))].map((rgb) => rgb.split(",").map(Number));
            },
            { x, y: row * ROW_HEIGHT + 2, width },
        );
    }
}

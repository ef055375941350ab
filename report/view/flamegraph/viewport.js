/** @file The scrolling window on a scene: a canvas of the window's size, redrawn as it moves. */

/** @import { Scene } from "./scene.js" */
import { byId } from "./dom.js";
import { NO_SLOT } from "./layout.js";
import { Painter, ROW_HEIGHT } from "./painter.js";
import { NO_NODE } from "./tree.js";

/** Browsers limit an element's height. A taller graph scrolls faster than its scroll bar. */
const TALLEST_EXTENT = 8e6;

export class Viewport {
    element = byId("graph", HTMLElement);
    hovered = NO_NODE;
    showsCursor = false;
    #extent = byId("extent", HTMLElement);
    #canvas = byId("canvas", HTMLCanvasElement);
    #scene;
    /** @type {Painter | null} */
    #painter = null;
    #isPending = false;

    /** @param {Scene} scene */
    constructor(scene) {
        this.#scene = scene;
        this.element.addEventListener("scroll", () => this.redraw());
        new ResizeObserver(() => this.#fit()).observe(this.element);
        matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#fit());
        this.#watchRatio();
    }

    get rowsInView() {
        return Math.max(Math.floor(this.element.clientHeight / ROW_HEIGHT), 1);
    }

    /** Call it after any change to the scene. */
    redraw() {
        this.#extent.style.height = `${Math.min(this.#graphHeight, TALLEST_EXTENT)}px`;
        if (this.#isPending) return;
        this.#isPending = true;
        requestAnimationFrame(() => {
            this.#isPending = false;
            this.#paint();
        });
    }

    /** Enough after a change of `hovered` or `showsCursor`: the rings are not on the canvas. */
    placeRings() {
        const cursor = this.showsCursor ? this.#scene.cursor : NO_NODE;
        this.#placeRing(byId("hover-ring", HTMLElement), this.hovered);
        this.#placeRing(byId("cursor-ring", HTMLElement), cursor);
    }

    /** @param {{x: number, y: number}} point In the browser's window. */
    nodeAt({ x, y }) {
        const { left, top, width } = this.#canvas.getBoundingClientRect();
        const row = Math.floor((y - top + this.#scroll) / ROW_HEIGHT);
        return this.#scene.layout.nodeAt(row, (x - left) / width, (x - left + 1) / width);
    }

    /**
     * Scrolls to the node, and returns a point on it.
     * @param {number} node
     */
    reveal(node) {
        const { layout, tree } = this.#scene;
        const y = tree.depths[node] * ROW_HEIGHT;
        const view = this.element.clientHeight;
        const margin = Math.min(2 * ROW_HEIGHT, (view - ROW_HEIGHT) / 2);
        const scroll = Math.min(Math.max(this.#scroll, y + ROW_HEIGHT + margin - view), y - margin);
        this.element.scrollTop = scroll / this.#speed;
        const { left, top, width } = this.#canvas.getBoundingClientRect();
        return {
            x: left + layout.lefts[layout.slots[node]] * width,
            y: top + y - this.#scroll + ROW_HEIGHT / 2,
        };
    }

    get #graphHeight() {
        return Math.max(this.#scene.layout.rowCount * ROW_HEIGHT, this.element.clientHeight);
    }

    get #speed() {
        const view = this.element.clientHeight;
        return Math.max((this.#graphHeight - view) / (TALLEST_EXTENT - view), 1);
    }

    get #scroll() {
        return Math.max(this.element.scrollTop, 0) * this.#speed;
    }

    #paint() {
        this.#painter?.paint(this.#scroll);
        this.placeRings();
    }

    /**
     * @param {HTMLElement} ring
     * @param {number} node
     */
    #placeRing(ring, node) {
        const { layout, tree } = this.#scene;
        const slot = node === NO_NODE ? NO_SLOT : layout.slots[node];
        ring.hidden = slot === NO_SLOT;
        if (ring.hidden) return;
        ring.style.top = `${tree.depths[node] * ROW_HEIGHT - this.#scroll}px`;
        ring.style.left = `min(${100 * layout.lefts[slot]}%, 100% - 4px)`;
        ring.style.width = `${100 * (layout.rights[slot] - layout.lefts[slot])}%`;
        ring.style.height = `${ROW_HEIGHT - 1}px`;
    }

    /** Paints at once, since a new size clears the canvas. */
    #fit() {
        const canvas = this.#canvas;
        canvas.width = Math.floor(this.#extent.clientWidth * devicePixelRatio);
        canvas.height = Math.floor(this.element.clientHeight * devicePixelRatio);
        canvas.style.width = `${canvas.width / devicePixelRatio}px`;
        canvas.style.height = `${canvas.height / devicePixelRatio}px`;
        const hasArea = canvas.width > 0 && canvas.height > 0;
        this.#painter = hasArea ? new Painter(canvas, this.#scene, devicePixelRatio) : null;
        this.#paint();
        this.redraw();
    }

    /** A window that moves to another screen may keep its size. */
    #watchRatio() {
        const refit = () => {
            this.#fit();
            this.#watchRatio();
        };
        const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
        query.addEventListener("change", refit, { once: true });
    }
}

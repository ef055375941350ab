/** @file Draws the rows in view, in device pixels. The work follows the canvas's size. */

/** @import { Scene } from "./scene.js" */
import { offscreenContext } from "./dom.js";
import { Labels } from "./labels.js";
import { Palette } from "./palette.js";
import { Strips } from "./strips.js";

/** In CSS pixels. */
export const ROW_HEIGHT = 20;
const NARROWEST_LABEL = 18;
const LABEL_INSET = 4;
const HATCH_PITCH = 7;

const OPACITY_OF_CALLERS = 0.55;

/**
 * @param {string} colour
 * @param {number} ratio
 */
function hatchedTile(colour, ratio) {
    const size = Math.ceil(HATCH_PITCH * ratio);
    const pen = offscreenContext(size, size);
    pen.strokeStyle = colour;
    pen.lineWidth = 1.5 * ratio;
    for (const shift of [-size, 0, size]) {
        pen.moveTo(shift - size, 2 * size);
        pen.lineTo(shift + 2 * size, -size);
    }
    pen.stroke();
    return pen.canvas;
}

/** Serves one size, pixel ratio and colour scheme. */
export class Painter {
    #context;
    #scene;
    #ratio;
    #palette;
    #strips;
    #labels;
    #hatching;
    #frameHeight;

    /**
     * @param {HTMLCanvasElement} canvas
     * @param {Scene} scene
     * @param {number} ratio
     */
    constructor(canvas, scene, ratio) {
        const context = canvas.getContext("2d", { alpha: false });
        if (!context) throw new Error("the browser cannot draw on a canvas");
        const style = getComputedStyle(canvas);
        const count = Math.ceil(canvas.height / (ROW_HEIGHT * ratio)) + 1;
        this.#context = context;
        this.#scene = scene;
        this.#ratio = ratio;
        this.#palette = new Palette(style, scene.tree.names);
        this.#strips = new Strips(scene, this.#palette, { width: canvas.width, count, ratio });
        this.#labels = new Labels(context);
        this.#hatching = context.createPattern(hatchedTile(this.#palette.hatch, ratio), "repeat");
        this.#frameHeight = Math.round(ROW_HEIGHT * ratio) - this.#strips.gap;
        context.font = `${Number.parseFloat(style.fontSize) * ratio}px ${style.fontFamily}`;
        context.textBaseline = "middle";
        context.imageSmoothingEnabled = false;
        context.strokeStyle = this.#palette.faint;
        context.lineWidth = this.#strips.gap;
    }

    /** @param {number} scroll In CSS pixels. */
    paint(scroll) {
        const { layout, tree } = this.#scene;
        const context = this.#context;
        const { width, height } = context.canvas;
        context.fillStyle = this.#palette.paper;
        context.fillRect(0, 0, width, height);
        const firstRow = Math.floor(scroll / ROW_HEIGHT);
        const { lines, wideSlots } = this.#strips.render(firstRow);
        wideSlots.forEach((slots, i) => {
            const row = firstRow + i;
            const y = Math.round((row * ROW_HEIGHT - scroll) * this.#ratio);
            context.globalAlpha = row < tree.depths[layout.focus] ? OPACITY_OF_CALLERS : 1;
            context.drawImage(lines, 0, i, width, 1, 0, y, width, this.#frameHeight);
            context.globalAlpha = 1;
            for (const slot of slots) this.#decorate(slot, y);
        });
    }

    /**
     * @param {number} slot
     * @param {number} y
     */
    #decorate(slot, y) {
        const { layout, tree } = this.#scene;
        const context = this.#context;
        const { gap } = this.#strips;
        const node = layout.nodes[slot];
        const x = this.#strips.pixelAt(layout.lefts[slot]);
        const width = this.#strips.pixelAt(layout.rights[slot]) - x - gap;
        const height = this.#frameHeight;
        if (tree.isRepaired[node]) {
            context.fillStyle = this.#hatching ?? this.#palette.hatch;
            context.fillRect(x, y, width, height);
            context.strokeRect(x + gap / 2, y + gap / 2, width - gap, height - gap);
        }
        const inset = LABEL_INSET * this.#ratio;
        const room = width - 1.5 * inset;
        if (room < NARROWEST_LABEL * this.#ratio) return;
        const label = this.#labels.fit(tree.name(node), room);
        context.fillStyle = this.#palette.ink;
        context.fillText(label, x + inset, y + height / 2 + this.#ratio, room);
    }
}

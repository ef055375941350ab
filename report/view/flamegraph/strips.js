/**
 * @file The frames' colours, as one line of pixels for each row in view. Stretching those is many
 * times quicker than filling the 50,000 narrow boxes that a screen can hold.
 */

/** @import { Palette } from "./palette.js" */
/** @import { Scene } from "./scene.js" */
import { offscreenContext } from "./dom.js";
import { ROOT } from "./tree.js";

/** In CSS pixels. Narrower frames have no gap between them. */
const NARROWEST_FRAME = 3;
/** A narrower frame has no room for hatching, so a repair colours all of it. */
const NARROWEST_DECORATED = 8;

export class Strips {
    #scene;
    #palette;
    #ratio;
    #image;
    #pixels;
    #context;

    /**
     * @param {Scene} scene
     * @param {Palette} palette
     * @param {{width: number, count: number, ratio: number}} size
     */
    constructor(scene, palette, { width, count, ratio }) {
        this.#scene = scene;
        this.#palette = palette;
        this.#ratio = ratio;
        this.#image = new ImageData(width, count);
        this.#pixels = new Uint32Array(this.#image.data.buffer);
        this.#context = offscreenContext(width, count);
        /** Between frames, in pixels. */
        this.gap = Math.max(Math.floor(ratio), 1);
    }

    /**
     * A line for each row from `firstRow`, and the slots in each that have room for more than colour.
     * @param {number} firstRow
     */
    render(firstRow) {
        const { width, height } = this.#image;
        const count = Math.min(height, this.#scene.layout.rowCount - firstRow);
        this.#pixels.fill(0);
        const wideSlots = Array.from({ length: count }, (_, i) =>
            this.#renderRow(firstRow + i, this.#pixels.subarray(i * width, (i + 1) * width)),
        );
        this.#context.putImageData(this.#image, 0, 0);
        return { lines: this.#context.canvas, wideSlots };
    }

    /** @param {number} fraction */
    pixelAt(fraction) {
        return Math.round(fraction * this.#image.width);
    }

    /**
     * Takes at most one step a pixel, however many frames share it. A match or a repair in any of
     * them comes last, so that no neighbour covers it.
     * @param {number} row
     * @param {Uint32Array} line
     */
    #renderRow(row, line) {
        const { layout, matchesBefore, repairsBefore } = this.#scene;
        const marksBefore = matchesBefore ?? repairsBefore;
        const wideSlots = [];
        const marks = [];
        for (let slot = layout.rowStarts[row]; slot < layout.rowStarts[row + 1]; ) {
            const left = Math.min(this.pixelAt(layout.lefts[slot]), line.length - 1);
            const right = Math.max(this.pixelAt(layout.rights[slot]), left + 1);
            const width = (right - left) / this.#ratio;
            const next =
                right - left > 1 ? slot + 1 : layout.slotPast(slot + 1, row, right / line.length);
            const end = width < NARROWEST_FRAME ? right : right - this.gap;
            const colour = this.#colourOf(slot);
            for (let x = left; x < end; x++) line[x] = colour;
            if (width >= NARROWEST_DECORATED) wideSlots.push(slot);
            else if (marksBefore[next] > marksBefore[slot]) marks.push(left, end);
            slot = next;
        }
        const colour = matchesBefore ? this.#palette.match : this.#palette.repair;
        for (let i = 0; i < marks.length; i += 2) line.fill(colour, marks[i], marks[i + 1]);
        return wideSlots;
    }

    /** @param {number} slot */
    #colourOf(slot) {
        const { layout, measure, matchesBefore, tree } = this.#scene;
        const palette = this.#palette;
        const node = layout.nodes[slot];
        if (matchesBefore)
            return matchesBefore[slot + 1] > matchesBefore[slot] ? palette.match : palette.neutral;
        if (measure.isSigned) return palette.ofBalance(measure.balance(node));
        return node === ROOT ? palette.neutral : palette.ofFrame(tree.frames[node]);
    }
}

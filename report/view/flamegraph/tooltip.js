/** @file The box that describes one frame. */

/** @import { Measure } from "./measure.js" */
/** @import { Scene } from "./scene.js" */
import { byId, element } from "./dom.js";

const LONGEST_TEXT = 600;
const POINTER_GAP = 14;
const WINDOW_GAP = 8;

/** @param {string} text */
export function shortened(text) {
    return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

/**
 * @param {string} label
 * @param {Measure} measure
 * @param {bigint} value
 */
function valueRow(label, measure, value) {
    return element(
        "tr",
        "",
        element("th", "", label),
        element("td", "", element("b", "", measure.amount(value))),
        element("td", "", measure.share(value)),
        element("td", "faint", measure.exact(value)),
    );
}

/**
 * @param {Scene} scene
 * @param {number} node
 */
function describe({ tree, measure }, node) {
    const total = measure.totals[node];
    const table = element(
        "table",
        "",
        valueRow("Total", measure, total),
        valueRow("Self", measure, measure.own[node]),
    );
    const parts = [
        element("h3", "", shortened(tree.name(node))),
        element("p", "faint", shortened(tree.file(node))),
        table,
    ];
    if (measure.isSigned) {
        const width = measure.shareOfWidth(measure.weights[node]);
        parts.push(
            element("p", "faint", `Shares are of ${measure.whole()}.`),
            element("p", "faint", `Its width, ${width}, counts values of both signs.`),
        );
    }
    if (tree.isRepaired[node])
        parts.push(element("p", "fix", "Repaired: a fix made or changed a frame of this name."));
    return parts;
}

/**
 * Past the point if there is room, otherwise before it, and always within the window.
 * @param {number} point
 * @param {number} size
 * @param {number} room
 */
function beside(point, size, room) {
    const fits = point + POINTER_GAP + size <= room - WINDOW_GAP;
    return Math.round(
        Math.max(fits ? point + POINTER_GAP : point - POINTER_GAP - size, WINDOW_GAP),
    );
}

/**
 * @param {Scene} scene
 * @param {number} node
 * @param {{x: number, y: number}} point
 */
export function showTooltip(scene, node, { x, y }) {
    const box = byId("tooltip", HTMLElement);
    box.replaceChildren(...describe(scene, node));
    box.hidden = false;
    const left = beside(x, box.offsetWidth, innerWidth);
    const top = beside(y, box.offsetHeight, innerHeight);
    box.style.transform = `translate(${left}px, ${top}px)`;
}

export function hideTooltip() {
    byId("tooltip", HTMLElement).hidden = true;
}

/** @file The lines of text around the graph. */

/** @import { Profile } from "./profile.js" */
/** @import { Scene } from "./scene.js" */
import { byId } from "./dom.js";
import { shortened } from "./tooltip.js";
import { ROOT } from "./tree.js";
import { formatCount } from "./units.js";

/**
 * Leaves text that is the same alone, so that it stays selected and is not announced again.
 * @param {string} id
 * @param {string} text
 */
export function setCaption(id, text) {
    const target = byId(id, HTMLElement);
    if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {Scene} scene
 * @param {number} node
 */
function valueText({ measure }, node) {
    const total = measure.totals[node];
    return `${measure.amount(total)} (${measure.share(total)})`;
}

/** @param {Scene} scene */
function matchText({ matches, measure }) {
    if (!matches) return "";
    if (matches.count === 0) return "No match";
    const weight = matches.outermost.reduce((sum, node) => sum + measure.weights[node], 0);
    const total = matches.outermost.reduce((sum, node) => sum + measure.totals[node], 0n);
    const frames = formatCount(matches.count, "frame");
    return `${measure.shareOfWidth(weight)} matched: ${measure.amount(total)} in ${frames}`;
}

/** @param {Scene} scene */
function emptyText({ measure, types }) {
    return types.some(({ nodes }) => nodes.length > 0)
        ? `No stack has any ${measure.type.name}. Another sample type has values.`
        : "This profile has no samples with a value.";
}

/**
 * @param {Profile} profile
 * @param {Scene} scene
 */
export function updateCaptions(profile, scene) {
    const { tree, measure, layout, cursor } = scene;
    const isEmpty = layout.size === 0;
    const isZoomed = layout.focus !== ROOT;
    const total = `${measure.amount(measure.totals[ROOT])} ${measure.isSigned ? "net" : "in all"}`;
    setCaption("subtitle", [profile.format, measure.type.name, total].filter(Boolean).join(" · "));

    let zoom = isEmpty ? "" : "Click a frame to zoom in";
    if (isZoomed)
        zoom = `${valueText(scene, layout.focus)} in ${shortened(tree.name(layout.focus))}`;
    setCaption("zoom", zoom);
    setCaption("matched", matchText(scene));
    const mark = tree.isRepaired[cursor] ? ", repaired" : "";
    setCaption("cursor", isEmpty ? "" : `${tree.name(cursor)}: ${valueText(scene, cursor)}${mark}`);
    setCaption("repaired-count", formatCount(scene.repairCount, "repaired frame"));
    if (isEmpty) setCaption("empty", emptyText(scene));

    byId("reset", HTMLButtonElement).disabled = !isZoomed;
    byId("repaired", HTMLElement).hidden = scene.repairCount === 0;
    byId("signs", HTMLElement).hidden = !measure.isSigned;
    byId("empty", HTMLElement).hidden = !isEmpty;
    byId("graph", HTMLElement).hidden = isEmpty;
}

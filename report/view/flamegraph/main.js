/** @file Starts the page, and turns what the user does into changes of the scene. */

import { setCaption, updateCaptions } from "./captions.js";
import { byId } from "./dom.js";
import { listFindings } from "./findings.js";
import { readProfile } from "./profile.js";
import { Scene } from "./scene.js";
import { findNodes } from "./search.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { NO_NODE, ROOT } from "./tree.js";
import { Viewport } from "./viewport.js";

const profile = readProfile();
const scene = new Scene(profile);
const viewport = new Viewport(scene);
const typeMenu = byId("type", HTMLSelectElement);
const orderMenu = byId("order", HTMLSelectElement);
const searchBox = byId("search", HTMLInputElement);
const repairedButton = byId("repaired", HTMLButtonElement);

/** @type {{x: number, y: number} | null} While the pointer, not the keyboard, picks the frame. */
let pointer = null;

function followPointer() {
    viewport.hovered = pointer ? viewport.nodeAt(pointer) : NO_NODE;
    viewport.element.style.cursor = viewport.hovered === NO_NODE ? "" : "pointer";
    if (pointer && viewport.hovered !== NO_NODE) showTooltip(scene, viewport.hovered, pointer);
    else hideTooltip();
    viewport.placeRings();
}

function refresh() {
    updateCaptions(profile, scene);
    if (searchBox.ariaInvalid === "true") setCaption("matched", "Not a regular expression");
    viewport.redraw();
    followPointer();
}

function followCursor() {
    pointer = null;
    viewport.showsCursor = true;
    refresh();
    if (scene.layout.size > 0) showTooltip(scene, scene.cursor, viewport.reveal(scene.cursor));
}

function search() {
    repairedButton.ariaPressed = "false";
    searchBox.ariaInvalid = "false";
    try {
        scene.highlight(searchBox.value ? findNodes(scene.tree, searchBox.value) : null);
    } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        searchBox.ariaInvalid = "true";
        scene.highlight(null);
    }
    refresh();
}

function clearSearch() {
    searchBox.value = "";
    search();
}

function toggleRepaired() {
    const wasPressed = repairedButton.ariaPressed === "true";
    clearSearch();
    if (wasPressed) return;
    repairedButton.ariaPressed = "true";
    scene.highlight(scene.tree.isRepaired);
    refresh();
}

function resetZoom() {
    scene.cursor = ROOT;
    scene.zoom(ROOT);
    viewport.element.scrollTop = 0;
}

/** @param {number} step */
function cycleType(step) {
    const count = scene.types.length;
    typeMenu.selectedIndex = (Math.max(typeMenu.selectedIndex, 0) + step + count) % count;
    scene.setType(Math.max(typeMenu.selectedIndex, 0));
}

function zoomOut() {
    scene.cursor = scene.tree.parents[scene.layout.focus];
    scene.zoom(scene.cursor);
}

const KEYS = new Map([
    ["ArrowLeft", () => scene.moveAlongRow(-1)],
    ["ArrowRight", () => scene.moveAlongRow(1)],
    ["ArrowUp", () => scene.moveUp(1)],
    ["ArrowDown", () => scene.moveDown(1)],
    ["PageUp", () => scene.moveUp(viewport.rowsInView)],
    ["PageDown", () => scene.moveDown(viewport.rowsInView)],
    ["Home", () => scene.moveUp(Infinity)],
    ["End", () => scene.moveDown(Infinity)],
    ["Enter", () => scene.zoom(scene.cursor)],
    ["Backspace", zoomOut],
    ["Escape", () => (scene.layout.focus === ROOT ? clearSearch() : resetZoom())],
    ["n", () => scene.moveToMatch(1)],
    ["N", () => scene.moveToMatch(-1)],
    ["t", () => cycleType(1)],
    ["T", () => cycleType(-1)],
]);

/**
 * What a key does where it was pressed, if it is not left to the browser.
 * @param {KeyboardEvent} event
 */
function actionOf({ key, target, shiftKey, isComposing }) {
    if (target === searchBox) {
        if (isComposing) return undefined;
        if (key === "Enter") return () => scene.moveToMatch(shiftKey ? -1 : 1);
        return key === "Escape" ? clearSearch : undefined;
    }
    const isInGraph = target === viewport.element || target === document.body;
    const isShortcut =
        key === "Escape" || (key.length === 1 && target instanceof HTMLButtonElement);
    return isInGraph || isShortcut ? KEYS.get(key) : undefined;
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
    const isCommand = event.ctrlKey || event.metaKey;
    if (isCommand ? event.key === "f" : event.key === "/" && event.target !== searchBox) {
        event.preventDefault();
        searchBox.focus();
        searchBox.select();
        return;
    }
    const action = isCommand || event.altKey ? undefined : actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
    followCursor();
    viewport.element.focus();
    if (event.key === "Escape") hideTooltip();
}

function listenToGraph() {
    const graph = viewport.element;
    graph.addEventListener("pointermove", (event) => {
        pointer = { x: event.clientX, y: event.clientY };
        followPointer();
    });
    graph.addEventListener("pointerleave", () => {
        pointer = null;
        followPointer();
    });
    graph.addEventListener("scroll", () => pointer && followPointer());
    byId("canvas", HTMLCanvasElement).addEventListener("click", (event) => {
        pointer = { x: event.clientX, y: event.clientY };
        const node = viewport.nodeAt(pointer);
        if (node === NO_NODE) return;
        viewport.showsCursor = false;
        scene.cursor = node;
        scene.zoom(node);
        refresh();
    });
    graph.addEventListener("focus", () => {
        viewport.showsCursor = graph.matches(":focus-visible");
        viewport.placeRings();
    });
    graph.addEventListener("blur", () => {
        viewport.showsCursor = false;
        followPointer();
    });
}

function listenToControls() {
    typeMenu.addEventListener("change", () => {
        scene.setType(typeMenu.selectedIndex);
        refresh();
    });
    orderMenu.addEventListener("change", () => {
        scene.setOrder(orderMenu.value === "weight");
        refresh();
    });
    byId("reset", HTMLButtonElement).addEventListener("click", () => {
        resetZoom();
        refresh();
        viewport.element.focus();
    });
    searchBox.addEventListener("input", search);
    repairedButton.addEventListener("click", toggleRepaired);
    document.addEventListener("keydown", pressKey);
}

for (const { name, unit } of profile.types)
    typeMenu.add(new Option(unit ? `${name} (${unit})` : name || "(no name)"));
typeMenu.selectedIndex = profile.firstType;
typeMenu.hidden = profile.types.length === 0;
orderMenu.value = "weight";
listFindings(profile);
listenToGraph();
listenToControls();
refresh();

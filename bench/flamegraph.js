/**
 * @file Usage: PROFLINT=PATH PROTOC=PATH CHROMIUM=PATH node bench/flamegraph.js
 *
 * Times the flame graph's page on a wide tree and on a deep one.
 */

import { deepSamples, flameGraph, pprof, wideSamples } from "../tests/browser/profiles.js";
import { launch, Visit } from "../tests/browser/visit.js";

/**
 * Runs in the page. Each action's milliseconds, from its event until the canvas has the pixels.
 * @param {number} repeats
 */
async function timeActions(repeats) {
    const [graph, canvas, search, type] = ["#graph", "canvas", "#search", "#type"].map(
        (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector)),
    );
    const context = document.querySelector("canvas")?.getContext("2d");
    const { left, top, width } = canvas.getBoundingClientRect();
    /** @type {(i: number, row: number) => MouseEventInit} */
    const at = (i, row) => ({ clientX: left + (width * i) / repeats, clientY: top + row * 20 + 9 });
    /** @type {Record<string, (i: number) => void>} */
    const actions = {
        hover: (i) => graph.dispatchEvent(new PointerEvent("pointermove", at(i, 2))),
        scroll: (i) => {
            graph.scrollTop = (i % 2) * 997 * i;
            graph.dispatchEvent(new Event("scroll"));
        },
        zoom: (i) => {
            graph.scrollTop = 0;
            canvas.dispatchEvent(new MouseEvent("click", at(i, i % 2)));
        },
        search: (i) => {
            search.value = `${i % 10}`;
            search.dispatchEvent(new Event("input"));
        },
        "switch type": () => type.dispatchEvent(new Event("change")),
    };
    /** @type {Record<string, {median: number, worst: number}>} */
    const results = {};
    for (const [name, act] of Object.entries(actions)) {
        const times = [];
        for (let i = 0; i < repeats; i++) {
            let frameStart = 0;
            requestAnimationFrame(() => {
                frameStart = performance.now();
            });
            const start = performance.now();
            act(i);
            const handling = performance.now() - start;
            await new Promise(requestAnimationFrame);
            context?.getImageData(0, 0, 1, 1);
            times.push(Number((handling + performance.now() - frameStart).toFixed(1)));
            await new Promise((done) => setTimeout(done, 20));
        }
        times.sort((a, b) => a - b);
        results[name] = { median: times[repeats >> 1], worst: times[repeats - 1] };
    }
    return results;
}

const browser = await launch();
for (const [name, samples] of Object.entries({ wide: wideSamples(), deep: deepSamples() })) {
    const path = flameGraph(pprof([["samples", "count"]], samples));
    const visit = await Visit.start(browser, { viewport: { width: 1920, height: 1080 } });
    const start = performance.now();
    await visit.open(path);
    console.log(`${name}: opens in ${Math.round(performance.now() - start)} ms`);
    console.table(await visit.page.evaluate(timeActions, 60));
    await visit.page.close();
}
await browser.close();

// Runs before a page's own scripts, and tells the driver how busy the page is. A page that tampers
// with it changes only when that page is captured.
(() => {
	if (window !== top)
		return;

	const timers = new Map(); // the delays of those that have yet to fire once
	let hasChanged = true; // since the last report

	const observer = new MutationObserver(() => { hasChanged = true; });
	const observe = (root) =>
		observer.observe(root, { childList: true, characterData: true, subtree: true });

	function wrap(owner, name, apply) {
		owner[name] = new Proxy(owner[name], { apply });
	}

	function start(original, self, [callback, delay, ...rest]) {
		if (typeof callback !== "function")
			return original(callback, delay, ...rest);

		const id = original(function (...given) {
			// What a timer sets going may take a moment to show.
			if (timers.delete(id))
				hasChanged = true;
			return callback.apply(this, given);
		}, delay, ...rest);

		timers.set(id, Number(delay) || 0);
		return id;
	}

	function stop(original, self, [id]) {
		timers.delete(id);
		return original(id);
	}

	const shadowRoots = [];

	wrap(window, "setTimeout", start);
	wrap(window, "setInterval", start);
	wrap(window, "clearTimeout", stop);
	wrap(window, "clearInterval", stop);
	wrap(Element.prototype, "attachShadow", (original, host, given) => {
		const root = original.apply(host, given);

		observe(root);
		if (root.mode === "open")
			shadowRoots.push(root);
		return root;
	});
	observe(document);

	function shortestTimerMs() {
		const refresh = document.querySelector("meta[http-equiv=refresh i]");
		let shortest = refresh ? 1000 * parseFloat(refresh.content) : NaN;

		if (Number.isNaN(shortest))
			shortest = 2 ** 31;
		timers.forEach((delay) => { shortest = Math.min(shortest, delay); });
		return shortest;
	}

	function countChars() {
		const shown = shadowRoots.flatMap((root) => [...root.children])
			.filter((element) => element.localName !== "style");

		return [document.body, ...shown]
			.reduce((sum, element) => sum + (element?.innerText?.trim().length ?? 0), 0);
	}

	// Undefined for a selector that the browser does not know.
	function holds(selector) {
		try {
			return [document, ...shadowRoots].some((root) => root.querySelector(selector));
		} catch {
			return undefined;
		}
	}

	function takeChange() {
		const taken = hasChanged;

		hasChanged = false;
		return taken;
	}

	Object.defineProperty(window, "ketchReport", {
		value: (selector) => ({
			parsed: document.readyState !== "loading",
			loaded: document.readyState === "complete",
			changed: takeChange(),
			shortestTimerMs: shortestTimerMs(),
			chars: countChars(),
			found: !selector || holds(selector),
		}),
	});
})();

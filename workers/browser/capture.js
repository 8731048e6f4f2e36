// Gives the page's HTML as it is shown, or null if that is longer than the limit. It runs in a world
// of its own, whose built-in objects the page cannot have changed.
(limit) => {
	const inert = document.implementation.createHTMLDocument("");

	function shownChildren(node) {
		const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];

		return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
	}

	// Puts shadow trees in the place of their hosts' children, and those children in their slots.
	function flatten(node) {
		const copy = inert.importNode(node, false);

		// A shadow tree's styles would apply to the whole page, so only their effect is kept.
		if (node instanceof Element && node.getRootNode() !== document) {
			if (node.localName === "style")
				return "";
			if (getComputedStyle(node).display === "none")
				copy.setAttribute("hidden", "");
		}
		for (const child of shownChildren(node))
			copy.append(flatten(child));
		return copy;
	}

	// The extractor would prefer a plea for scripts to a page that is shorter.
	for (const notice of document.querySelectorAll("noscript"))
		if (notice.textContent.length < 2000 && /javascript/i.test(notice.textContent))
			notice.remove();

	const root = document.documentElement;
	const hasShadows = [...document.querySelectorAll("*")].some((element) => element.shadowRoot);
	const html = "<!DOCTYPE html>\n" + (root ? (hasShadows ? flatten(root) : root).outerHTML : "");

	return html.length <= limit ? html : null;
}

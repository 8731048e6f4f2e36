"""A page of an API reference, with ids in each of the places where generators put them."""

API = """<title>Tides</title><main><p>The tides module.</p>
<section id="boats"><h2>Boats</h2><p>They float.</p>
<dl><dt class="sig" id="tides.Ferry">class Ferry(seats)</dt><dd><p>A boat for people.</p>
<dl><dt class="sig" id="tides.Ferry.board">board(adults)</dt><dd><p>Lets them walk on.</p></dd></dl>
<p>It has a horn.</p></dd></dl>
<dl><dt class="sig" id="tides.EBB">EBB</dt><dt class="sig" id="tides.FLOOD">FLOOD</dt>
<dd><p>Directions of the water.</p></dd></dl>
<p>Afterwards <span id="moor">moor</span> them.</p></section>
<h2>Fares</h2><div id="prices"><p>Adults pay.</p><p>Children do not.</p></div>
<table><tr><th>Who</th><th>Fare</th></tr><tr id="dogs"><td>Dogs</td><td>1</td></tr></table>
<a name="refunds"></a><p>Refunds are rare.</p><p>Ask anyway.</p><hr><p>We thank you.</p>
<section id="method.sound"><span>1.4.0</span><h4>pub fn sound(&amp;self)</h4></section>
<div><p>Blows the horn.</p></div></main>"""

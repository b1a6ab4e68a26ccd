// The notebook's widget: it frames the player, and carries letters between it and the kernel.

function render({ model, el }) {
  const frame = document.createElement("iframe");
  Object.assign(frame, { title: "tdlab", allow: "fullscreen", srcdoc: model.get("player") });
  frame.style.cssText = `width: 100%; height: ${model.get("height")}px; border: 0`;
  let [port, prefix] = [null, ""];
  const sockets = new Set();

  const hand = (...names) => {
    const texts = names.map((name) => model.get(name)).filter(Boolean);
    if (texts.length)
      port?.postMessage({ handed: Object.assign(...texts.map((text) => JSON.parse(text))) });
  };
  const hangUp = () => {
    for (const id of sockets) model.send({ id });
    sockets.clear();
    port?.close();
  };
  // A notebook reloads the frame whenever it moves the cell.
  const connect = ({ source, data }) => {
    if (source !== frame.contentWindow || data?.tdlab !== "needs-link") return;
    hangUp();
    const channel = new MessageChannel();
    // All views of one widget hear all of its letters.
    [port, prefix] = [channel.port1, `${Math.random()} `];
    port.onmessage = ({ data: letter }) => {
      const id = prefix + letter.id;
      if (letter.path && !letter.method) sockets.add(id);
      model.send({ ...letter, id });
    };
    source.postMessage(JSON.parse(model.get("opening")), "*", [channel.port2]);
    hand("scene", "frame");
  };
  const deliver = (letter) => {
    if (!port || !letter.id.startsWith(prefix)) return;
    if (letter.text === undefined) sockets.delete(letter.id);
    port.postMessage({ ...letter, id: letter.id.slice(prefix.length) });
  };

  addEventListener("message", connect);
  model.on("msg:custom", deliver);
  model.on("change:frame", () => hand("frame"));
  el.append(frame);
  return () => {
    removeEventListener("message", connect);
    hangUp();
  };
}

export default { render };

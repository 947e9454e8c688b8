// Beside each figure's SVG, a link that saves it as a PNG: at 300 dpi, or as many as a canvas holds.
for (const svg of document.querySelectorAll('a[download$=".svg"]')) {
  const png = Object.assign(document.createElement("a"), { href: "#", textContent: "PNG" });
  png.onclick = async (event) => {
    event.preventDefault();
    event.stopPropagation();
    const image = Object.assign(new Image(), { src: svg.href });
    await image.decode();
    const scale = Math.min(300 / 96, Math.sqrt(16e6 / (image.width * image.height)));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [scale * image.width, scale * image.height];
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    const download = svg.download.replace(/svg$/, "png");
    const file = Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download });
    png.after(file);  // in the page, so that a viewer which handles the page's downloads hears of it
    file.click();
    file.remove();
  };
  svg.after(png);
}

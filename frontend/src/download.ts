export function download(content: Blob, name: string) {
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(content), download: name }).click();
  URL.revokeObjectURL(link.href);
}

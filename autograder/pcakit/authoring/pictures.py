"""Puts a lesson's pictures inside its notebook, so that they go wherever the notebook goes."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

# Markdown's `![alt](address)` or HTML's `<img src="address">`, unless the address is a URL.
_PICTURE = re.compile(
    r"""(?P<opening>!\[(?:[^\[\]]|\[[^\]]*\])*\]\(\s*|<img\b[^>]*?\bsrc=["'])"""
    r"""(?!<?(?:\w+:|//))(?P<address><[^>\n]+>|[^\s)"']+)"""
)


def pictures_in(markdown: str, folder: Path) -> dict[str, Path]:
    """The file of each picture, by its address as written. It may not exist."""
    addresses = (found["address"] for found in _PICTURE.finditer(markdown))
    files = {address: folder / unquote(address.strip("<>")) for address in addresses}
    return {address: path for address, path in files.items() if _kind(path).startswith("image/")}


def embed(markdown: str, pictures: Mapping[str, Path]) -> str:
    """Uses data URLs, as Colab does not show a cell's attachments."""

    def with_data(found: re.Match[str]) -> str:
        path = pictures.get(found["address"])
        if path is None or not path.is_file():  # `pcakit verify` reports it
            return found[0]
        data = base64.b64encode(path.read_bytes()).decode()
        return f"{found['opening']}data:{_kind(path)};base64,{data}"

    return _PICTURE.sub(with_data, markdown)


def _kind(path: Path) -> str:
    return mimetypes.guess_type(path.name)[0] or ""

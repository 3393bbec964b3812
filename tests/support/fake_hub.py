"""Replaces the hub client and the model conversion, so that an installation needs no network."""

import hashlib
import shutil
from types import SimpleNamespace

from engine.scoring import download, installation, model_files


class FakeHub:
    """Serves `contents` by file name. An exception in it is raised after a partial download."""

    def __init__(self):
        self.contents = {"tokenizer.json": b"tokenizer", "model.safetensors": b"backbone"}
        self.requests = []
        self.free_bytes = 1 << 40

    def download_file(self, repository, name, *, revision, local_dir, token, tqdm_class):
        self.requests.append((repository, name, revision, token))
        local_dir.mkdir(parents=True, exist_ok=True)
        path, content = local_dir / name, self.contents[name]
        if isinstance(content, BaseException):
            path.write_bytes(b"partial")
            raise content
        with tqdm_class(total=len(content)) as progress_bar:
            progress_bar.update(path.write_bytes(content))
        # A Xet download has a second progress bar, which lags behind the first.
        with tqdm_class(total=len(content)) as progress_bar:
            progress_bar.update(1)
        return str(path)


def write_fake_model(backbone_path, tokenizer_path, *paths):
    output_directory = paths[-1]
    for name in ("config.json", "model.bin", "vocabulary.json"):
        shutil.copyfile(backbone_path, output_directory / name)
    shutil.copy(tokenizer_path, output_directory)


def patch_hub(monkeypatch):
    hub = FakeHub()
    files = [
        file._replace(size=len(content), sha256=hashlib.sha256(content).hexdigest())
        for file in model_files.HUB_FILES
        for content in [hub.contents[file.name]]
    ]
    monkeypatch.setattr(model_files, "HUB_FILES", files)
    # `setattr` would resolve these lazy imports, which are slow.
    monkeypatch.setitem(vars(download), "hf_hub_download", hub.download_file)
    monkeypatch.setitem(vars(installation), "convert_model", write_fake_model)
    monkeypatch.setitem(vars(installation), "convert_embedder", write_fake_model)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=hub.free_bytes))
    return hub

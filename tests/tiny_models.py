"""Small random checkpoints, saved as the real ones are."""

import json

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

LAYERS = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
LETTERS = "abcdefghijklmnopqrstuvwxyz"


def save_checkpoint(folder, family, seed=0):
    torch.manual_seed(seed)
    vocabulary = {token: number for number, token in enumerate(["<unk>", "<s>", *LETTERS, "</s>"])}
    end = vocabulary["</s>"]
    text = LAYERS | {"vocab_size": len(vocabulary), "max_position_embeddings": 24, "eos_token_id": end}
    text |= {"bos_token_id": 1, "pad_token_id": end}
    vision = LAYERS | {"image_size": 64, "patch_size": 8}
    if family == "clip":
        model = transformers.CLIPModel(
            transformers.CLIPConfig(text_config=text, vision_config=vision, projection_dim=16)
        )
        mean, std = [0.48, 0.46, 0.41], [0.27, 0.26, 0.28]
    else:
        model = transformers.SiglipModel(transformers.SiglipConfig(text_config=text, vision_config=vision))
        mean, std = [0.5] * 3, [0.5] * 3
    with torch.no_grad():  # Biases start at zero, which would hide a mistake in folding them.
        for name, parameter in model.named_parameters():
            if name.endswith("bias"):
                parameter.normal_(0, 0.05)
    model.save_pretrained(folder)

    tokenizer = Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(single="$A </s>", special_tokens=[("</s>", end)])
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"pad_token": "</s>"}))
    (folder / "preprocessor_config.json").write_text(json.dumps({"image_mean": mean, "image_std": std, "resample": 3}))
    return folder

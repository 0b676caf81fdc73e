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


def _letters(*special, **roles):
    tokenizer = Tokenizer(models.BPE({t: n for n, t in enumerate([*special, *LETTERS, ":"])}, [], unk_token=special[1]))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_special_tokens(list(special))
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token=special[0], **roles)


def save_generator(folder, family):
    """A model that writes about images: `blip`, or `idefics3`, which is SmolVLM's family."""
    torch.manual_seed(0)
    vision = LAYERS | {"image_size": 32, "patch_size": 8}
    if family == "blip":
        tokenizer = _letters("[PAD]", "[UNK]", "[CLS]", "[SEP]")
        tokenizer.backend_tokenizer.post_processor = processors.TemplateProcessing(
            single="[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
        )
        text = LAYERS | {"vocab_size": len(tokenizer), "bos_token_id": 2, "sep_token_id": 3, "eos_token_id": 3}
        model = transformers.BlipForConditionalGeneration(
            transformers.BlipConfig(text_config=text, vision_config=vision)
        )
        pictures = transformers.BlipImageProcessorPil(size={"height": 32, "width": 32})
        processor = transformers.BlipProcessor(pictures, tokenizer)
    else:
        tokenizer = _letters(
            "<pad>", "<unk>", "<image>", "<end_of_utterance>", "<fake_token_around_image>", "<global-img>"
        )
        turns = (
            "{% for m in messages %}{{ m.role }}:{% for part in m.content %}{{ part.text or '<image>' }}{% endfor %}"
            "<end_of_utterance>{% endfor %}{{ 'assistant:' if add_generation_prompt }}"
        )
        pictures = transformers.Idefics3ImageProcessorPil(max_image_size={"longest_edge": 32})
        processor = transformers.Idefics3Processor(pictures, tokenizer, image_seq_len=4, chat_template=turns)
        text = LAYERS | {"model_type": "llama", "vocab_size": len(tokenizer), "eos_token_id": 3, "pad_token_id": 0}
        model = transformers.Idefics3ForConditionalGeneration(
            transformers.Idefics3Config(text_config=text, vision_config=vision, image_token_id=2, pad_token_id=0)
        )
    model.save_pretrained(folder)
    processor.save_pretrained(folder)
    return folder

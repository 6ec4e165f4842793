"""Linear layers in 8-bit integers, which an x86 CPU multiplies about twice as fast."""

import torch
from torch import Tensor, nn

# Without VNNI, pairs of products are summed in 16 bits: 2 × 255 × 63 is the most that fits.
_WEIGHT, _INPUT, _ZERO = 63, 127, 128


def quantise(model: nn.Module) -> None:
    """Replace each linear layer, where this CPU has instructions that make it worthwhile."""
    if torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        for parent in list(model.modules()):
            for name, child in parent.named_children():
                if isinstance(child, nn.Linear):
                    setattr(parent, name, IntegerLinear(child))


class IntegerLinear(nn.Module):
    """A linear layer in 8-bit integers.

    Each token has a scale of its own, so that no output depends on the rest of the batch.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, self.bias = layer.weight.detach(), layer.bias
        self._scales = weight.abs().amax(1).clamp_min(1e-12) / _WEIGHT
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        rounded = (weight / self._scales[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        # T5 reads this for the type that a layer takes.
        self.weight = weight.new_empty(0)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        scales = rows.abs().amax(1, keepdim=True).clamp_min_(1e-12) / _INPUT
        rounded = (rows / scales).add_(_ZERO + 0.5).to(torch.uint8)
        weights = self._packed, self._scales, self._zeros
        outputs: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs.mul_(scales)
        if self.bias is not None:
            outputs.add_(self.bias)
        return outputs.view(*inputs.shape[:-1], -1)

"""What every torch model shares. Import this only after `require_extra`."""

import torch

from sunlit.weights import Arrays


def device() -> torch.device:
    """A GPU when there is one."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def arrays_of(model: torch.nn.Module) -> Arrays:
    return {name: tensor.detach().cpu().numpy() for name, tensor in model.state_dict().items()}


def restore(model: torch.nn.Module, arrays: Arrays) -> None:
    model.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})

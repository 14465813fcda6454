from .context import FrenchContextModels as FrenchContextModels

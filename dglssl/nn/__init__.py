"""Encoders, readouts and heads.

The parts that few methods use, such as the fusion of relations, are imported from their own files.
"""

from dglssl.nn.activations import Activation, BatchNorm, Dropout, PReLU
from dglssl.nn.bonds import BondStack
from dglssl.nn.by_type import Relations, TypedLinear, node_types
from dglssl.nn.decoders import FeatureDecoder, decoder_blocks, small_output
from dglssl.nn.edge_generator import EdgeGenerator
from dglssl.nn.encoders import LAYERS, Encoder, EncoderName, Stack, UserEncoder
from dglssl.nn.gaussian import Gaussian, GaussianHead
from dglssl.nn.heads import Bilinear, ResidualHead, mlp
from dglssl.nn.hgt import HGT, HGTLayer
from dglssl.nn.key_queue import KeyQueue
from dglssl.nn.layers import GATLayer, GCNLayer, GINLayer, Layer, SAGELayer, glorot
from dglssl.nn.momentum import MomentumCopy
from dglssl.nn.principal_axes import PrincipalAxes
from dglssl.nn.readouts import Readout, pool_layers, readout
from dglssl.nn.residual import Residual
from dglssl.nn.summing_gat import SummingGATLayer
from dglssl.nn.tables import Lookup, NodeTable, linked

__all__ = [
    "HGT",
    "LAYERS",
    "Activation",
    "BatchNorm",
    "Bilinear",
    "BondStack",
    "Dropout",
    "EdgeGenerator",
    "Encoder",
    "EncoderName",
    "FeatureDecoder",
    "GATLayer",
    "GCNLayer",
    "GINLayer",
    "Gaussian",
    "GaussianHead",
    "HGTLayer",
    "KeyQueue",
    "Layer",
    "Lookup",
    "MomentumCopy",
    "NodeTable",
    "PReLU",
    "PrincipalAxes",
    "Readout",
    "Relations",
    "Residual",
    "ResidualHead",
    "SAGELayer",
    "Stack",
    "SummingGATLayer",
    "TypedLinear",
    "UserEncoder",
    "decoder_blocks",
    "glorot",
    "linked",
    "mlp",
    "node_types",
    "pool_layers",
    "readout",
    "small_output",
]

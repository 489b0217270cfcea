//! Identities and recovery tests of the latent-variable models.

mod identities;
mod planted;
mod properties;
mod simulation;
mod support;
mod tensor_updates;

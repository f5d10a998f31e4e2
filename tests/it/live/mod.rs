mod keyring;
mod memory;
mod ollama;
mod tools;

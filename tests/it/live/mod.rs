mod differential;
mod keyring;
mod memory;
mod ollama;
mod toolkit;
mod tools;

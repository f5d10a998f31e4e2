//! libpq's `sslmode`, `sslrootcert`, `sslcert` and `sslkey`, on rustls.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::Certificate;
use x509_cert::der::{Decode, Encode};
use x509_cert::ext::pkix::SubjectAltName;

use crate::memory::{Error, Result};

/// From the weakest up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

pub(super) enum Roots {
    System,
    File(PathBuf),
}

pub(super) struct Tls {
    pub(super) mode: Mode,
    /// Without them, any certificate passes.
    pub(super) roots: Option<Roots>,
    /// The client's certificate and its key.
    pub(super) identity: Option<(PathBuf, PathBuf)>,
    /// Whether the mode is ours for another machine, and not the user's.
    pub(super) is_implied: bool,
}

impl Tls {
    /// The ways to connect, in the order to try them.
    pub(super) fn attempts(&self) -> &'static [SslMode] {
        match self.mode {
            Mode::Disable => &[SslMode::Disable],
            Mode::Allow => &[SslMode::Disable, SslMode::Require],
            Mode::Prefer => &[SslMode::Prefer, SslMode::Disable],
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => &[SslMode::Require],
        }
    }

    /// The files are read for each connection, so that a running server takes up renewed ones.
    pub(super) fn connector(&self) -> Result<MakeRustlsConnect> {
        #[allow(deprecated, reason = "the post-quantum provider, aws-lc, adds minutes of C to every build")]
        let provider = Arc::new(crypto::ring::default_provider());
        let roots = self.roots.as_ref().map(|roots| match roots {
            Roots::System => Ok(rustls_native_certs::load_native_certs().certs),
            Roots::File(path) => certificates(path),
        });
        let verifier = Verifier {
            roots: roots.transpose()?,
            checks_name: self.mode == Mode::VerifyFull,
            algorithms: provider.signature_verification_algorithms,
        };
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.map_err(|error| Error::Store(error.to_string()))?;
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match self.identity.as_ref().filter(|_| self.mode != Mode::Disable) {
            None => builder.with_no_client_auth(),
            Some((certificate, path)) => {
                let key = PrivateKeyDer::from_pem_file(path).map_err(|error| unusable(path, error))?;
                builder.with_client_auth_cert(certificates(certificate)?, key).map_err(|error| unusable(path, error))?
            }
        };
        config.alpn_protocols = vec![b"postgresql".to_vec()];
        Ok(MakeRustlsConnect::new(config))
    }
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::Store(format!("{}: {cause}", path.display()))
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let text = crate::sys::files::read_text(path, 16 << 20).map_err(|error| unusable(path, error))?;
    let found: std::result::Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text.as_bytes()).collect();
    found.ok().filter(|found| !found.is_empty()).ok_or_else(|| unusable(path, "it is not a PEM file of certificates"))
}

#[derive(Debug)]
struct Verifier {
    roots: Option<Vec<CertificateDer<'static>>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

type Verdict<T> = std::result::Result<T, rustls::Error>;

fn read(certificate: &CertificateDer<'_>) -> Verdict<x509_cert::TbsCertificate> {
    Ok(Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)?.tbs_certificate)
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let (parsed, fields) = (ParsedCertificate::try_from(certificate)?, read(certificate)?);
        // libpq takes a self-signed certificate as its own root, which the web's rules do not.
        if roots.contains(certificate) {
            let [start, end] = [fields.validity.not_before, fields.validity.not_after].map(|it| it.to_unix_duration());
            if !(start.as_secs()..=end.as_secs()).contains(&now.as_secs()) {
                return Err(CertificateError::Expired.into());
            }
        } else {
            let mut anchors = RootCertStore::empty();
            anchors.add_parsable_certificates(roots.iter().cloned());
            verify_server_cert_signed_by_trust_anchor(&parsed, &anchors, chain, now, self.algorithms.all)?;
        }
        // It also goes by the common name of a certificate that has no other.
        let common_name = format!("CN={}", name.to_str());
        let is_named_plainly = matches!(fields.get::<SubjectAltName>(), Ok(None))
            && fields.subject.0.iter().any(|part| part.to_string().eq_ignore_ascii_case(&common_name));
        if self.checks_name && !is_named_plainly {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        // By the key alone, so that the version 1 certificates of older OpenSSL recipes can still encrypt.
        let key = read(certificate)?.subject_public_key_info.to_der().map_err(|_| CertificateError::BadEncoding)?;
        crypto::verify_tls13_signature_with_raw_key(message, &key.into(), signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

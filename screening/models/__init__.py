from screening.learning.settings import Chosen
from screening.models.citations import Citation, DuplicatePair, Reference, Stage
from screening.models.corrections import RecordCorrection
from screening.models.fulltext import DismissedLink, PdfTrialNumbers, ReportAssignment, TrialNumbers
from screening.models.jobs import Heartbeat, Job
from screening.models.language_model import Briefing, FailedReading, LanguageModelUse, ModelAnswer
from screening.models.learning import Estimate, Insight, ModelRun, Ranking, Simulation, Stop, Vocabulary
from screening.models.living import (
    Digest,
    Index,
    RetractionCheck,
    RetractionFinding,
    RetractionWatch,
    ReviewVersion,
    VersionFile,
)
from screening.models.lookups import AutomaticFetching, Chase, ChasedWork, Lookup, PaperRequest, PdfAttempt
from screening.models.projects import Event, Invitation, Member, Project, Reason, Role, Term
from screening.models.site import MonthlyUse, SiteSetting
from screening.models.sources import SavedSearch, Source
from screening.models.work import BulkAction, Claim, Document, Note, Pilot, Referral, Tag, Upload, Vote

__all__ = [
    "AutomaticFetching",
    "Briefing",
    "BulkAction",
    "Chase",
    "ChasedWork",
    "Chosen",
    "Citation",
    "Claim",
    "Digest",
    "DismissedLink",
    "Document",
    "DuplicatePair",
    "Estimate",
    "Event",
    "FailedReading",
    "Heartbeat",
    "Index",
    "Insight",
    "Invitation",
    "Job",
    "LanguageModelUse",
    "Lookup",
    "Member",
    "ModelAnswer",
    "ModelRun",
    "MonthlyUse",
    "Note",
    "PaperRequest",
    "PdfAttempt",
    "PdfTrialNumbers",
    "Pilot",
    "Project",
    "Ranking",
    "Reason",
    "RecordCorrection",
    "Reference",
    "Referral",
    "ReportAssignment",
    "RetractionCheck",
    "RetractionFinding",
    "RetractionWatch",
    "ReviewVersion",
    "Role",
    "SavedSearch",
    "Simulation",
    "SiteSetting",
    "Source",
    "Stage",
    "Stop",
    "Tag",
    "Term",
    "TrialNumbers",
    "Upload",
    "VersionFile",
    "Vocabulary",
    "Vote",
]

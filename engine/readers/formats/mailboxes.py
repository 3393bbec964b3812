"""Recognizes sent mail, drafts, spam and trash by the name of the mailbox and by flags."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

# Each line has the names that mail programs use in one or two languages.
_DISCARDED_NAMES = """\
spam|trash|bin|(junk|bulk|deleted)( ?(e ?mail|mail|items|messages))?|wastebasket
drafts?|entw[uü]rfe?|brouillons?|borrador(es)?|bozze|rascunhos?|concepten|utkast|черновики|草稿箱?|下書き
papierkorb|gelöscht(e \\w+)?|spamverdacht|unerwünscht
prullenbak|verwijderde items|ongewenst(e e mail)?
corbeille|(courrier )?indésirables?|pourriels?|(éléments|messages) supprimés
papelera|(correo )?no deseado|(elementos )?(eliminados|borrados)|paperera|correu brossa
cestino|(posta )?indesiderata|posta eliminata|elementi eliminati
lixeira|lixo( eletrônico| eletrónico)?|itens (excluídos|eliminados)|coș de gunoi|elemente șterse
papperskorg(en)?|skräppost|borttage[nt]|borttagna objekt|roskakori|roskaposti|poistetut
papirkurv|slettet post|slettede elementer|uønsket (e )?(post|mail)|søppelpost|rusl|ruslpóstur
kosz|elementy usunięte|wiadomości śmieci|koš|kôš|odstraněná pošta|odstranené položky
nevyžádaná( pošta)?|nevyžiadaná pošta|kuka|levélszemét|törölt elemek
smeće|smeti|otpad|izbrisane stavke|neželjena pošta|neželena pošta|отпад|непожељне|кошче|изтрити
prügikast|rämpspost|kustutatud|miskaste|mēstules|šiukšlinė|šiukšliadėžė|šlamštas|brukalas
спам|корзина|удал[её]нные|нежелательная почта|кошик|видалені|смітник|небажана пошта
çöp( kutusu)?|silinmiş öğeler|gereksiz( e posta)?|istenmeyen( e posta)?
κάδοσ( απορριμμάτων)?|απορρίμματα|ανεπιθύμητα|ανεπιθύμητη αλληλογραφία|διαγραμμένα
אשפה|ספאם|דואר זבל|פריטים שנמחקו|(سلة )?المهملات|العناصر المحذوفة|الرسائل غير المرغوب فيها
البريد العشوائي|سطل زباله|حذف.?شده.?ها|هرزنامه|स्पैम|ट्रैश|कचरा|ถังขยะ|สแปม|จดหมายขยะ|รายการที่ถูกลบ
sampah|tong sampah|item dihapus|thùng rác|thư rác|mục đã xóa
垃圾(邮件|郵件|箱|桶)|已(删除|刪除)(邮件|郵件|項目)?|刪除的郵件|废纸篓|迷惑メール|ゴミ箱|ごみ箱|削除済み(アイテム)?
휴지통|스팸( ?(메일|편지))?함|정크( 메일)?|지운 ?편지함"""
_SENT_NAMES = """\
sent( ?(mail|items|messages))?|gesendet(e \\w+)?|verzonden( \\w+)?|(\\w+ )?envoyés
(\\w+ )?enviad[oa]s|enviats|inviati|(posta )?inviata|(elemente |mesaje )?trimise
skickat|skickade( \\w+)?|sendt(e elementer| post)?|lähetetyt|saadetud|nosūtītie|išsiųsti
(elementy )?wysłane|odeslan(é|á pošta)|odoslan(é|á pošta)|elküldött( \\w+)?|poslano|послате
отправленные|надіслані|изпратени|gönderilmiş (postalar|öğeler)|gönderilenler?|απεσταλμένα
נשלחו?|דואר יוצא|פריטים שנשלחו|البريد المرسل|العناصر المرسلة|ارسال.?شده|भेजे गए|ส่งแล้ว
(item )?terkirim|(thư )?đã gửi|已发(送)?(邮件)?|寄件備份|送信済み(メール|アイテム)?|보낸 ?편지함"""
_DECORATION = re.compile(
    r"^(?:\[(?:gmail|google mail)\]|inbox)?[./\\]?|(?: ?\(?\d{1,9}\)?)?(?:\.(?:mbox|mbx|sbd|zip))?$"
)
_MODIFIED_UTF7 = re.compile(r"&([A-Za-z\d+,]{3,}+)-")
_DISCARDED, _SENT = (re.compile(x.replace("\n", "|")) for x in (_DISCARDED_NAMES, _SENT_NAMES))

_MAILDIR_TRASH_FLAG = re.compile(r"[:;!]2,[A-S]*[DT][A-Za-z]*$")
# Headers in which a mail program or server records its verdict, in any language.
_DISCARDED_FLAGS = {
    **dict.fromkeys((b"x-spam", b"x-spam-flag", b"x-spam-status"), rb"^(?:yes|true)"),
    **dict.fromkeys((b"x-keywords", b"x-mozilla-keys"), rb"(?<![\w-])junk\b"),
    **dict.fromkeys((b"x-apple-action", b"x-apple-movetofolder"), rb"^junk"),
    b"x-status": rb"(?-i:D)",
    b"x-mozilla-status": rb"^[\da-f]{3}[89a-f]",
    b"x-mozilla-status2": rb"^[\da-f]{2}[2367abef]",
    b"x-microsoft-antispam-mailbox-delivery": rb"\bdest:J",
}


def is_discarded_mailbox(name: str) -> bool:
    """`name` is a label, or one component of a path."""
    return bool(_DISCARDED.fullmatch(_normalize_name(name)) or _MAILDIR_TRASH_FLAG.search(name))


def is_sent_mailbox(name: str) -> bool:
    return bool(_SENT.fullmatch(_normalize_name(name)))


def has_discarded_flag(headers: Mapping[bytes, bytes]) -> bool:
    names = filter(headers.__contains__, _DISCARDED_FLAGS)
    return any(re.search(_DISCARDED_FLAGS[name], headers[name], re.I) for name in names)


@lru_cache(maxsize=1024)
def _normalize_name(name: str) -> str:
    """IMAP tools write names in modified UTF-7, and macOS in NFD."""
    name = _MODIFIED_UTF7.sub(
        lambda match: f"+{match[1].replace(',', '/')}-".encode().decode("utf-7", "replace"), name
    )
    name = unicodedata.normalize("NFC", name).replace("İ", "i").casefold()
    return _DECORATION.sub("", re.sub(r"[\s_-]+", " ", name))
